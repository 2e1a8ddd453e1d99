package dev.queuejob.benchmarks;

import java.io.Serializable;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

import org.redisson.Redisson;
import org.redisson.api.RExecutorService;
import org.redisson.api.RedissonClient;
import org.redisson.api.WorkerOptions;
import org.redisson.config.Config;

/** Redisson's executor service, with {@code execute()} and a fixed thread pool. */
public final class RedissonSubject implements Subject {

	/** Redisson gives a task nothing but its own fields. */
	private static volatile Consumer<Payload> handler = (payload) -> {
	};

	private final RedisSandbox sandbox;

	private final RedissonClient client = connect();

	private final RExecutorService executor;

	private Runnable stopWorkers = () -> {
	};

	RedissonSubject(RedisSandbox sandbox) {
		this.sandbox = sandbox;
		this.executor = client.getExecutorService(sandbox.name());
	}

	/** The process that enqueues in the pickup scenario. It takes the sandbox's name. */
	public static void main(String[] arguments) {
		try (RedissonSubject producer = new RedissonSubject(new RedisSandbox(arguments[0]))) {
			Work.produceForPickup(producer::enqueue);
		}
	}

	private static RedissonClient connect() {
		Config config = new Config();
		config.useSingleServer().setAddress(RedisSandbox.URL);
		return Redisson.create(config);
	}

	@Override
	public RedisSandbox sandbox() {
		return sandbox;
	}

	@Override
	public void enqueue(Payload payload) {
		executor.execute(new Task(payload));
	}

	@Override
	public void enqueueAll(List<Payload> payloads) {
		executor.execute(payloads.stream().map(Task::new).toArray(Runnable[]::new));
	}

	@Override
	public void startWorkers(Consumer<Payload> newHandler) {
		handler = newHandler;
		RedissonClient workers = connect();
		ExecutorService threads = Executors.newFixedThreadPool(WORKERS);
		workers.getExecutorService(sandbox.name())
			.registerWorkers(WorkerOptions.defaults().workers(WORKERS).executorService(threads));
		stopWorkers = () -> {
			if (!workers.isShutdown()) {
				workers.shutdown();
				threads.shutdownNow();
			}
		};
	}

	@Override
	public void stopWorkers() {
		stopWorkers.run();
	}

	@Override
	public boolean hasUnfinished() {
		return executor.getTaskCount() > 0;
	}

	@Override
	public void close() {
		stopWorkers();
		client.shutdown();
	}

	/** A job, which Redisson stores with its class. */
	public static final class Task implements Runnable, Serializable {

		private static final long serialVersionUID = 1;

		private final int number;

		private final long stamp;

		private final String text;

		Task(Payload payload) {
			this.number = payload.number();
			this.stamp = payload.stamp();
			this.text = payload.text();
		}

		@Override
		public void run() {
			handler.accept(new Payload(number, stamp, text));
		}

	}

}
