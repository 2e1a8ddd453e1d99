package dev.queuejob.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

import dev.queuejob.JobQueue;
import dev.queuejob.JobQueues;
import dev.queuejob.QueueJob;
import org.assertj.core.api.Assertions;
import org.assertj.core.api.ThrowableAssert;

import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;

/** The bean of a worker process that tries the limits, and prints what happens. */
class SmallHeap {

	/** With its quotes, it is as large as a payload may be. */
	static final String LARGEST = "x".repeat((1 << 20) - 2);

	private final AtomicInteger runs = new AtomicInteger();

	@EventListener
	void tryTheLimits(ContextRefreshedEvent event) {
		JobQueues queues = event.getApplicationContext().getBean(JobQueues.class);
		String name = event.getApplicationContext().getEnvironment().getRequiredProperty("test.queue");
		JobQueue<Object> queue = queues.get(name + "-refused", Object.class);
		List<Object> circle = new ArrayList<>();
		circle.add(circle);
		String huge = "x".repeat(30 << 20);
		refused(() -> queue.enqueue(huge));
		refused(() -> queue.enqueue(Collections.nCopies(Integer.MAX_VALUE, "x")));
		refused(() -> queue.enqueue(circle));
		refused(() -> queue.job("a").uniqueKey(huge));
		refused(() -> queues.get(huge, String.class));
		queues.get(name, String.class).enqueue(LARGEST);
	}

	private static void refused(ThrowableAssert.ThrowingCallable call) {
		System.out.println("Refused: " + Assertions.catchIllegalArgumentException(call).getMessage());
	}

	@QueueJob("${test.queue}")
	void run(String payload) {
		if (payload.equals(LARGEST)) {
			System.out.println("Ran " + runs.incrementAndGet() + " of the largest");
		}
	}

}
