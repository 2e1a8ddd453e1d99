package dev.queuejob.benchmarks;

import java.util.List;

/** Queue beside plain Spring AMQP on a quorum queue. */
final class RabbitScenarios {

	private static final String QUEUE = "Queue";

	private static final String SPRING_AMQP = "Spring AMQP";

	private RabbitScenarios() {
	}

	static List<Scenario> all() {
		return List.of(drain(1, 40_000, 100_000), drain(250, 200_000, 200_000), Scenario.named("rabbitmq/enqueue")
			.with(QUEUE, RabbitSandbox::new, QueueSubject::new, Work::enqueue)
			.with(SPRING_AMQP, RabbitSandbox::new, (sandbox) -> new SpringAmqpSubject(sandbox, 1), Work::enqueue),
				Scenario.named("rabbitmq/lateness").with(QUEUE, RabbitSandbox::new, QueueSubject::new, Work::lateness));
	}

	private static Scenario drain(int prefetch, int warmUpJobs, int jobs) {
		Scenario.Measurement<Subject> drain = (subject) -> Work.drain(subject, warmUpJobs, jobs);
		return Scenario.named("rabbitmq/drain-prefetch-" + prefetch)
			.with(QUEUE, RabbitSandbox::new,
					(sandbox) -> new QueueSubject(sandbox, "queue.rabbitmq.prefetch=" + prefetch), drain)
			.with(SPRING_AMQP, RabbitSandbox::new, (sandbox) -> new SpringAmqpSubject(sandbox, prefetch), drain);
	}

}
