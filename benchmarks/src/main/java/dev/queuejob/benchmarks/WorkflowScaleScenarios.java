package dev.queuejob.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.queuejob.JobGroup;
import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.JobState;
import dev.queuejob.JobSteps;
import dev.queuejob.QueueJob;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;

/** Workflows that are wide, many, long or in a hurry. */
final class WorkflowScaleScenarios {

	private static final int USUAL = 100_000;

	private static final int MILLION = 1_000_000;

	private static final String PARENTS = "parents";

	private static final String SIGNAL = "go";

	private WorkflowScaleScenarios() {
	}

	static List<Scenario> all() {
		return Stream.concat(on("postgresql", SqlSandbox::postgresql), on("redis", RedisSandbox::new)).toList();
	}

	private static Stream<Scenario> on(String server, Supplier<? extends Sandbox> sandboxes) {
		String prefix = server + "/workflow-scale/";
		return Stream.of(
				Scenario.named(prefix + "fan-out")
					.with("Queue",
							() -> Processes.java(List.of("-Xmx128m", "-XX:+ExitOnOutOfMemoryError"), SmallHeap.class,
									server)),
				scenario(prefix + "suspended", sandboxes, Sleeper.class, WorkflowScaleScenarios::besideSuspended),
				scenario(prefix + "steps", sandboxes, ManySteps.class, WorkflowScaleScenarios::steps),
				scenario(prefix + "signals", sandboxes, Waiter.class, (subject) -> Work.pickup(subject, () -> Processes
					.java(List.of(), Signaller.class, subject.sandbox().assignments().toArray(String[]::new)))));
	}

	private static Scenario scenario(String name, Supplier<? extends Sandbox> sandboxes, Class<?> handler,
			Scenario.Measurement<QueueSubject> measurement) {
		return Scenario.named(name)
			.with("Queue", sandboxes, (sandbox) -> new QueueSubject(sandbox, List.of(handler)), measurement);
	}

	private static double drain(Subject subject) {
		return Work.drainOnce(subject, USUAL, (count) -> Work.fill(subject, count));
	}

	private static Map<String, Double> fanOut(QueueSubject subject) {
		Work.drain(subject, 2 * USUAL, 1000);
		Work.warmUp(() -> fanOutOnce(subject));
		// The baseline is that of the scenario "drain". A shorter one would end before
		// any
		// of its history is trimmed.
		List<Double> rates = Work.medians(() -> {
			trimHistory(subject);
			return Work.drainOnce(subject, 3 * USUAL, (count) -> Work.fill(subject, count));
		}, () -> {
			trimHistory(subject);
			return fanOutOnce(subject);
		});
		double plain = rates.get(0);
		double children = rates.get(1);
		Map<String, Double> figures = new LinkedHashMap<>();
		figures.put("plain drain, jobs/s", plain);
		figures.put("children/s", children);
		figures.put("% of the plain drain", 100 * children / plain);
		figures.put("runs of the parent", subject.bean(Parent.class).runs.doubleValue());
		return figures;
	}

	/** Keeps a measurement from paying for the jobs of the one before. */
	private static void trimHistory(QueueSubject subject) {
		subject.startWorkers((payload) -> {
		});
		Work.sleep(500);
		subject.stopWorkers();
	}

	/** Returns the children a second, from the parent's enqueue until its success. */
	private static double fanOutOnce(QueueSubject subject) {
		JobQueue<Integer> parents = subject.bean(JobQueues.class).get(PARENTS, Integer.class);
		subject.bean(Parent.class).runs.set(0);
		subject.sandbox().settle();
		LongAdder ran = new LongAdder();
		subject.startWorkers((payload) -> ran.increment());
		long start = System.nanoTime();
		String id = parents.enqueue(USUAL);
		Work.until(() -> ran.sum() >= USUAL && parents.find(id).orElseThrow().state().isFinished());
		double rate = Work.perSecond(USUAL, start);
		subject.stopWorkers();
		Assert.state(ran.sum() == USUAL && parents.find(id).orElseThrow().state() == JobState.SUCCEEDED,
				"The parent failed, or a child ran twice");
		return rate;
	}

	/** The suspended workflows are in the queue that is drained. */
	private static Map<String, Double> besideSuspended(QueueSubject subject) {
		Work.drain(subject, 2 * USUAL, 1000);
		double alone = Work.medians(() -> drain(subject)).get(0);
		// More threads share each write of their steps.
		subject.queue().overrideConcurrency(200);
		subject.startWorkers((payload) -> {
		});
		for (int from = -MILLION; from < 0; from += 1000) {
			subject.enqueueAll(Payload.range(from, from + 1000));
		}
		Work.until(() -> !subject.hasUnfinished());
		subject.queue().resetConcurrency();
		subject.stopWorkers();
		double beside = Work.medians(() -> drain(subject)).get(0);
		Map<String, Double> figures = new LinkedHashMap<>();
		figures.put("alone, jobs/s", alone);
		figures.put("beside a million, jobs/s", beside);
		figures.put("% of the rate alone", 100 * beside / alone);
		return figures;
	}

	private static Map<String, Double> steps(QueueSubject subject) {
		Work.warmUp(() -> millisFor(subject, 1000));
		List<Double> hundred = new ArrayList<>();
		List<Double> thousand = new ArrayList<>();
		for (int round = 0; round < 9; round++) {
			hundred.add(millisFor(subject, 100));
			thousand.add(millisFor(subject, 1000));
		}
		Map<String, Double> figures = new LinkedHashMap<>();
		figures.put("100 steps, ms", Work.percentile(hundred, 0.5));
		figures.put("1,000 steps, ms", Work.percentile(thousand, 0.5));
		figures.put("times as long", Work.percentile(thousand, 0.5) / Work.percentile(hundred, 0.5));
		return figures;
	}

	/** Times a workflow from its enqueue until its last step is recorded. */
	private static double millisFor(QueueSubject subject, int steps) {
		CompletableFuture<Long> nanos = new CompletableFuture<>();
		subject.startWorkers((payload) -> nanos.complete(System.nanoTime() - payload.stamp()));
		subject.enqueue(Payload.of(steps));
		Work.until(nanos::isDone);
		return (double) nanos.join() / 1e6;
	}

	/** The process of the fan-out. Its argument is the server's name. */
	static final class SmallHeap {

		private SmallHeap() {
		}

		public static void main(String[] arguments) {
			try (Sandbox sandbox = arguments[0].equals("redis") ? new RedisSandbox() : SqlSandbox.postgresql();
					QueueSubject subject = new QueueSubject(sandbox,
							List.of(QueueSubject.OneAtATime.class, Parent.class))) {
				fanOut(subject).forEach((unit, figure) -> System.out.println(Processes.RESULT + unit + "=" + figure));
			}
		}

	}

	/** The process that sends signals. Its arguments are its properties. */
	static final class Signaller {

		private Signaller() {
		}

		public static void main(String[] properties) {
			try (ConfigurableApplicationContext context = QueueSubject.application(Map.of(), List.of(), properties)) {
				JobQueue<Payload> queue = context.getBean(JobQueues.class).get(QueueSubject.QUEUE, Payload.class);
				List<String> ids = queue.enqueueAll(Payload.range(-Work.PICKUP_WARM_UP_JOBS, Work.PICKUP_JOBS));
				Work.until(() -> !queue.list(JobState.SCHEDULED, ids.size() - 1, 1).isEmpty());
				Iterator<String> waiting = ids.iterator();
				Work.produceForPickup((payload) -> Assert.state(queue.signal(waiting.next(), SIGNAL, payload),
						"A workflow has ended"));
			}
		}

	}

	static final class Parent {

		private final AtomicInteger runs = new AtomicInteger();

		private final JobQueues queues;

		Parent(JobQueues queues) {
			this.queues = queues;
		}

		@QueueJob(PARENTS)
		void handle(Integer size, JobSteps steps) {
			runs.incrementAndGet();
			JobQueue<Payload> children = queues.get(QueueSubject.QUEUE, Payload.class);
			JobGroup group = steps.awaitAll("children",
					IntStream.range(0, size).mapToObj(Payload::of).map(children::job));
			Assert.state(group.succeeded() == size, "A child has failed");
		}

	}

	/** Sleeps if the payload's number is negative. */
	record Sleeper(QueueSubject.Application application) {

		@QueueJob(QueueSubject.QUEUE)
		void handle(Payload payload, JobSteps steps) {
			if (payload.number() < 0) {
				steps.sleep("sleep", Duration.ofDays(1));
			}
			application.handle(payload);
		}

	}

	/** Runs as many steps as the payload's number. */
	record ManySteps(QueueSubject.Application application) {

		@QueueJob(QueueSubject.QUEUE)
		void handle(Payload payload, JobSteps steps) throws Exception {
			for (int step = 0; step < payload.number(); step++) {
				steps.run("step", Integer.class, payload::number);
			}
			application.handle(payload);
		}

	}

	/** Passes on a signal's value, whose stamp says when it was sent. */
	record Waiter(QueueSubject.Application application) {

		@QueueJob(QueueSubject.QUEUE)
		void handle(Payload payload, JobSteps steps) {
			application.handle(steps.awaitSignal(SIGNAL, Payload.class, Duration.ofHours(1)).orElseThrow());
		}

	}

}
