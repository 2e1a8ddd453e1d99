package dev.queuejob.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.PermanentJobException;
import dev.queuejob.QueueJob;

import org.springframework.util.Assert;

/**
 * Each feature through the interface that applications call, beside plain jobs in the
 * same process. The first figure of each scenario is the plain one.
 */
final class FeatureScenarios {

	private static final int JOBS = 10_000;

	private static final int CALLS = 5000;

	private final Supplier<? extends Sandbox> sandboxes;

	private final Map<String, Double> figures = new LinkedHashMap<>();

	private FeatureScenarios(Supplier<? extends Sandbox> sandboxes) {
		this.sandboxes = sandboxes;
	}

	static List<Scenario> all() {
		List<Scenario> scenarios = new ArrayList<>();
		new TreeMap<String, Supplier<? extends Sandbox>>(Map.of("postgresql", SqlSandbox::postgresql,
				SqlSandbox.MYSQL_SERVER, SqlSandbox::mysql, "redis", RedisSandbox::new))
			.forEach((server, sandboxes) -> {
				scenarios.add(Scenario.named("features/" + server + "/runs")
					.with("Queue", () -> new FeatureScenarios(sandboxes).runs()));
				scenarios.add(Scenario.named("features/" + server + "/calls")
					.with("Queue", () -> new FeatureScenarios(sandboxes).calls()));
			});
		scenarios.add(Scenario.named("features/rabbitmq/runs")
			.with("Queue", () -> new FeatureScenarios(RabbitSandbox::new).runsOnAnyBackend()));
		scenarios.add(Scenario.named("features/rabbitmq/calls")
			.with("Queue", () -> new FeatureScenarios(RabbitSandbox::new).callsOnAnyBackend()));
		return scenarios;
	}

	private Map<String, Double> runsOnAnyBackend() {
		measure("plain, jobs/s", (subject) -> Work.drain(subject, 100_000, 5 * JOBS).values().iterator().next());
		measure("batches of 100, jobs/s", List.of(InBatches.class), (subject) -> drain(subject, 5 * JOBS));
		return figures;
	}

	private Map<String, Double> runs() {
		runsOnAnyBackend();
		measure("unique keys, jobs/s", FeatureScenarios::drainWithUniqueKeys);
		measure("rate limit of 200 in 200 ms, % used", FeatureScenarios::rateUsed,
				"queue.defaults.rate-limit.permits=200", "queue.defaults.rate-limit.period=200ms");
		return figures;
	}

	/** Leaves out the first period, whose permits are there at once. */
	private static double rateUsed(QueueSubject subject) {
		Work.fill(subject, 4200);
		List<Long> starts = Collections.synchronizedList(new ArrayList<>());
		subject.startWorkers((payload) -> starts.add(System.nanoTime()));
		Work.until(() -> starts.size() == 4200);
		return 100 * 4e9 / (double) (starts.get(4199) - starts.get(199));
	}

	private Map<String, Double> callsOnAnyBackend() {
		measure("enqueue, calls/s", (subject) -> Work.callsPerSecond(1, () -> subject.enqueue(Payload.of(0))));
		measure("enqueue with a delay, calls/s", (subject) -> Work.callsPerSecond(1,
				() -> subject.queue().job(Payload.of(0)).delay(Duration.ofDays(1)).enqueue()));
		withSubject(List.of(Dying.class), (subject) -> {
			// The first rounds are the warm-up.
			for (int round = 0; round < 5; round++) {
				drain(subject, JOBS);
				figures.put("dead letters retried, jobs/s", onDeadLetters(subject, JobQueue::retryDead));
				Work.drainOnce(subject, JOBS, (count) -> {
				});
				figures.put("dead letters purged, jobs/s", onDeadLetters(subject, JobQueue::purgeDead));
			}
			drain(subject, JOBS);
			figures.put("first page of 10,000 dead letters, ms",
					millis(() -> subject.queue().list(JobState.DEAD, 0, 100)));
		}, "logging.level.dev.queuejob=off");
		return figures;
	}

	private Map<String, Double> calls() {
		callsOnAnyBackend();
		withSubject(List.of(Dying.class), (subject) -> {
			JobQueue<Payload> queue = subject.queue();
			List<String> ids = queue.enqueueAll(Payload.range(0, 10 * JOBS));
			time("enqueue with an order key",
					(number) -> queue.job(Payload.of(0)).orderKey("k").delay(Duration.ofDays(1)).enqueue());
			time("enqueue with a unique key",
					(number) -> queue.job(Payload.of(0)).uniqueKey("u" + number).delay(Duration.ofDays(1)).enqueue());
			time("enqueue with a replace key",
					(number) -> queue.job(Payload.of(0)).replaceKey("r").delay(Duration.ofDays(1)).enqueue());
			time("find", (number) -> Assert.state(queue.find(ids.get(number)).isPresent(), "A job is missing"));
			time("reprioritize", (number) -> queue.reprioritize(ids.get(number), 1));
			figures.put("first page of 100, ms", millis(() -> queue.list(JobState.READY, 0, 100)));
			figures.put("page at 99,000, ms", millis(() -> queue.list(JobState.READY, 99_000, 100)));
			figures.put("counts of 100,000, ms", millis(queue::counts));
			time("cancel", (number) -> queue.cancel(ids.get(number)));
		});
		return figures;
	}

	private static double onDeadLetters(QueueSubject subject, ToLongFunction<JobQueue<?>> action) {
		long start = System.nanoTime();
		Assert.state(action.applyAsLong(subject.queue()) == JOBS, "Not every job was a dead letter");
		return Work.perSecond(JOBS, start);
	}

	private static double drain(QueueSubject subject, int jobs) {
		return Work.drainOnce(subject, jobs, (count) -> Work.fill(subject, count));
	}

	private static double drainWithUniqueKeys(QueueSubject subject) {
		return Work.drainOnce(subject, JOBS,
				(count) -> IntStream.range(0, count)
					.parallel()
					.forEach((number) -> subject.queue().job(Payload.of(number)).uniqueKey("k" + number).enqueue()));
	}

	/** Makes 25,000 numbered calls, and times the last fifth. */
	private void time(String name, IntConsumer call) {
		AtomicInteger number = new AtomicInteger();
		Runnable calls = () -> IntStream.generate(number::getAndIncrement).limit(CALLS).forEach(call);
		Work.warmUpWithPauses(calls);
		long start = System.nanoTime();
		calls.run();
		figures.put(name + ", calls/s", Work.perSecond(CALLS, start));
	}

	private static double millis(Runnable call) {
		return 1000 / Work.callsPerSecond(1, call);
	}

	private void measure(String name, ToDoubleFunction<QueueSubject> measurement, String... properties) {
		measure(name, List.of(QueueSubject.OneAtATime.class), measurement, properties);
	}

	private void measure(String name, List<Class<?>> beans, ToDoubleFunction<QueueSubject> measurement,
			String... properties) {
		withSubject(beans, (subject) -> figures.put(name, measurement.applyAsDouble(subject)), properties);
	}

	private void withSubject(List<Class<?>> beans, Consumer<QueueSubject> work, String... properties) {
		try (Sandbox sandbox = sandboxes.get(); QueueSubject subject = new QueueSubject(sandbox, beans, properties)) {
			work.accept(subject);
		}
	}

	record InBatches(QueueSubject.Application application) {

		@QueueJob(value = QueueSubject.QUEUE, batchSize = 100)
		void handle(List<Payload> payloads) {
			payloads.forEach(application::handle);
		}

	}

	record Dying(QueueSubject.Application application) {

		@QueueJob(QueueSubject.QUEUE)
		void handle(Payload payload) {
			application.handle(payload);
			throw new PermanentJobException("Every job dies");
		}

	}

}
