package dev.queuejob.internal.worker;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.queuejob.JobBatch;
import dev.queuejob.JobDeadEvent;
import dev.queuejob.JobPropagator;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.memory.NodeStore;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AfterEach;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;

/**
 * One queue's parts of a worker on the store in memory. Nothing runs and no time passes
 * unless the test says so.
 */
abstract class WorkerPartsTest {

	static final String QUEUE = "q";

	final NodeStore store = new NodeStore(100);

	final ClaimedJobs claimedJobs = new ClaimedJobs(new PoisonJobGuard());

	final Deque<Runnable> threads = new ArrayDeque<>();

	final List<List<Object>> runs = new ArrayList<>();

	final List<JobPropagator> propagators = new ArrayList<>();

	final List<JobDeadEvent> deaths = new ArrayList<>();

	/**
	 * Gets each call to the feed by its name, and the real answer, which it may change.
	 */
	BiFunction<String, Supplier<Object>, Object> onCall = (name, answer) -> answer.get();

	boolean hasOnDeadJob;

	volatile long now;

	JobFeed feed;

	OutcomeWriter outcomeWriter;

	QueueRunner runner;

	Dispatcher dispatcher;

	private final TimeoutWatchdog watchdog = new TimeoutWatchdog();

	void assemble(int concurrency, int batchSize) {
		Subscription subscription = new Subscription(QUEUE, concurrency, batchSize, Duration.ofSeconds(30), null, null,
				null);
		RetryPolicy retry = new RetryPolicy(2, Duration.ZERO, 1, Duration.ZERO, 0, List.of());
		QueueBinding queue = new QueueBinding(
				new QueuePolicy(subscription, Duration.ofSeconds(1), retry, new RetentionRule(Duration.ZERO, 0, null)),
				store, new RecordingHandler(), null, hasOnDeadJob);
		Runnable nothing = () -> {
		};
		NanoClock clock = () -> now;
		PendingWakeups wakeups = new PendingWakeups(List.of(queue), nothing);
		feed = intercepted(store.open(List.of(subscription), wakeups));
		outcomeWriter = new OutcomeWriter(store, feed, List.of(subscription), claimedJobs,
				Map.of(QUEUE, RunListener.Factory.NONE.listenerOf(QUEUE, store)), deaths::addAll, nothing, clock);
		WorkerOptions options = new WorkerOptions(Duration.ZERO, Thread::new, propagators, List.of(),
				RunListener.Factory.NONE, (event) -> {
				});
		runner = new QueueRunner(subscription, false, new JobExecutor(queue, options, watchdog, outcomeWriter, clock),
				outcomeWriter, threads::add, nothing, clock);
		Heartbeat heartbeat = new Heartbeat("node", feed, claimedJobs, outcomeWriter, List.of(subscription));
		dispatcher = new Dispatcher(feed, wakeups,
				new QueuePoller(feed, wakeups, List.of(runner), heartbeat, Duration.ofSeconds(1), clock),
				List.of(runner), new PoisonJobGuard(), outcomeWriter, clock);
	}

	private JobFeed intercepted(JobFeed real) {
		ProxyFactory proxy = new ProxyFactory(JobFeed.class,
				(MethodInterceptor) (call) -> onCall.apply(call.getMethod().getName(),
						() -> ReflectionUtils.invokeMethod(call.getMethod(), real, call.getArguments())));
		return (JobFeed) proxy.getProxy();
	}

	@AfterEach
	void stopTheWatchdog() {
		watchdog.close();
	}

	void pass(Duration time) {
		now += time.toNanos();
	}

	void enqueue(int count, String payload) {
		store.enqueue(Stream.generate(() -> NewJob.of(QUEUE, payload.getBytes(StandardCharsets.UTF_8)))
			.limit(count)
			.toList());
	}

	/** Claims jobs as the dispatcher would, but gives them to no one. */
	List<ClaimedJob> claim(int count) {
		List<ClaimedJob> jobs = ClaimedJob.of(feed.claim(QUEUE, count, Batches.MAX_BYTES).deliveries(), now);
		outcomeWriter.expect(jobs);
		return jobs;
	}

	void runThreads() {
		while (!threads.isEmpty()) {
			threads.remove().run();
		}
	}

	long count(JobState state) {
		return store.status(QUEUE, Long.MAX_VALUE).counts().get(state);
	}

	/** Takes a second for the payload "slow", and fails on "bad". */
	private final class RecordingHandler implements JobHandler {

		@Override
		public Object decode(Delivery delivery) {
			return new String(delivery.payload(), StandardCharsets.UTF_8);
		}

		@Override
		public void handle(JobBatch<Object> jobs) {
			List<Object> payloads = jobs.items().stream().map(JobBatch.Item::payload).toList();
			runs.add(payloads);
			pass(Duration.ofSeconds(payloads.contains("slow") ? 1 : 0));
			Assert.state(!payloads.contains("bad"), "Bad");
		}

	}

}
