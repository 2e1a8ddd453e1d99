package dev.queuejob.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.JobRequest;

import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.util.function.SingletonSupplier;

/** Queue with the queues and settings of a workload, whose options it gives each job. */
final class QueueWorkloadSubject extends QueueSubject {

	private final Workload workload;

	private final List<JobQueue<Payload>> queues;

	private final SingletonSupplier<JdbcTransactionManager> transactions = SingletonSupplier
		.of(() -> bean(JdbcTransactionManager.class));

	QueueWorkloadSubject(Sandbox sandbox, Workload workload, String... properties) {
		super(sandbox, List.of(QueueHandlers.class),
				Stream.concat(settings(workload), Stream.of(properties)).toArray(String[]::new));
		this.workload = workload;
		this.queues = IntStream.range(0, workload.queues())
			.mapToObj((queue) -> bean(JobQueues.class).get(QueueHandlers.name(queue), Payload.class))
			.toList();
	}

	private static Stream<String> settings(Workload workload) {
		int limit = workload.globalConcurrency();
		return Stream.concat(
				Stream.of(QueueHandlers.COUNT + "=" + workload.queues(), "logging.level.dev.queuejob=error",
						"queue.defaults.retry.backoff=" + workload.backoffMillis() + "ms"),
				(limit > 0) ? Stream.of("queue.defaults.global-concurrency=" + limit) : Stream.empty());
	}

	@Override
	public void enqueue(Payload payload) {
		if (workload.template(payload.number()).transactional) {
			Purchase.insert(transactions.obtain(), payload.number(), request(payload)::enqueue);
		}
		else {
			request(payload).enqueue();
		}
	}

	@Override
	public void enqueueAll(List<Payload> payloads) {
		queue().enqueueEach(payloads.stream().map(this::request).toList());
	}

	private JobRequest request(Payload payload) {
		JobTemplate template = workload.template(payload.number());
		JobRequest request = queues.get(template.queue).job(payload);
		if (template.tenant != null) {
			request = request.tenant(template.tenant);
		}
		if (template.delayMillis > 0) {
			request = request.delay(Duration.ofMillis(template.delayMillis));
		}
		return switch (template.keyKind) {
			case NONE -> request;
			case UNIQUE -> request.uniqueKey(template.keyOf(payload));
			case REPLACE -> request.replaceKey(template.keyOf(payload));
			case ORDER -> request.orderKey(template.keyOf(payload));
		};
	}

}
