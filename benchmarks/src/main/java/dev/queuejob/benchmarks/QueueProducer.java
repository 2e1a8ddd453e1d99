package dev.queuejob.benchmarks;

import java.util.List;
import java.util.Map;

import dev.queuejob.JobQueues;

import org.springframework.context.ConfigurableApplicationContext;

/** The process that enqueues in the pickup scenario. Its arguments are its properties. */
public final class QueueProducer {

	private QueueProducer() {
	}

	static void runAgainst(Sandbox sandbox) {
		Processes.java(List.of(), QueueProducer.class, sandbox.assignments().toArray(String[]::new));
	}

	public static void main(String[] properties) {
		try (ConfigurableApplicationContext context = QueueSubject.application(Map.of(), List.of(), properties)) {
			Work.produceForPickup(context.getBean(JobQueues.class).get(QueueSubject.QUEUE, Payload.class)::enqueue);
		}
	}

}
