package dev.queuejob.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.JobSteps;
import dev.queuejob.QueueJob;

import org.springframework.util.Assert;

/** Queue's workflows beside its peers'. */
final class WorkflowScenarios {

	private static final String CHILDREN = "children";

	private static final int CHILDREN_EACH = 10;

	private WorkflowScenarios() {
	}

	static List<Scenario> all() {
		return List.of(Scenario.named("postgresql/workflows")
			.with("Queue", SqlSandbox::postgresql, (sandbox) -> new QueueSubject(sandbox, List.of(ThreeSteps.class)),
					(subject) -> Work.drain(subject, 40_000, 40_000))
			.with("DBOS", SqlSandbox::postgresql, DbosSubject::new, (subject) -> Work.drain(subject, 8000, 5000)),
				Scenario.named("redis/flows")
					.with("Queue", RedisSandbox::new, (sandbox) -> new QueueSubject(sandbox, List.of(Family.class)),
							WorkflowScenarios::flows)
					.with("BullMQ", WorkflowScenarios::bullmqFlows));
	}

	private static Map<String, Double> flows(QueueSubject subject) {
		Work.warmUp(() -> runParents(subject, 2000));
		return Map.of("parents/s", Work.medians(() -> runParents(subject, 5000)).get(0));
	}

	/**
	 * Counts the enqueue too, since BullMQ adds the children with their parent, and here
	 * the parent adds them.
	 */
	private static double runParents(QueueSubject subject, int parents) {
		AtomicIntegerArray ends = new AtomicIntegerArray(parents);
		LongAdder ended = new LongAdder();
		subject.startWorkers((payload) -> {
			ends.incrementAndGet(payload.number());
			ended.increment();
		});
		long start = System.nanoTime();
		Work.fill(subject, parents);
		Work.until(() -> ended.sum() >= parents && !subject.hasUnfinished());
		double rate = Work.perSecond(parents, start);
		Assert.state(IntStream.range(0, parents).allMatch((number) -> ends.get(number) == 1),
				"Not every parent ended exactly once");
		return rate;
	}

	private static Map<String, Double> bullmqFlows() {
		try (RedisSandbox sandbox = new RedisSandbox()) {
			return Processes.node("bullmq-flows.js", sandbox.name(), "5000");
		}
	}

	record ThreeSteps(QueueSubject.Application application) {

		@QueueJob(QueueSubject.QUEUE)
		void handle(Payload payload, JobSteps steps) throws Exception {
			int first = steps.run("first", Integer.class, () -> {
				application.handle(payload);
				return payload.number();
			});
			int second = steps.run("second", Integer.class, () -> first + 1);
			steps.run("third", Integer.class, () -> second + 1);
		}

	}

	/** A parent that reads the results of its children. */
	record Family(QueueSubject.Application application, JobQueues queues) {

		@QueueJob(QueueSubject.QUEUE)
		void parent(Payload payload, JobSteps steps) {
			JobQueue<Payload> children = queues.get(CHILDREN, Payload.class);
			int sum = steps
				.awaitAll("children", IntStream.range(0, CHILDREN_EACH).mapToObj(Payload::of).map(children::job))
				.results(Integer.class)
				.mapToInt(Integer::intValue)
				.sum();
			Assert.state(sum == CHILDREN_EACH, "A child's result is missing");
			application.handle(payload);
		}

		@QueueJob(CHILDREN)
		int child(Payload payload) {
			return 1;
		}

	}

}
