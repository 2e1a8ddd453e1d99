package dev.queuejob.sample;

import java.net.ConnectException;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;

import dev.queuejob.JobContext;
import dev.queuejob.PermanentJobException;
import dev.queuejob.QueueJob;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.stereotype.Component;

/** Passes orders to a print shop that is hard to reach and does not print every size. */
@Component
class PrintOrders {

	private static final Logger logger = LoggerFactory.getLogger(PrintOrders.class);

	private final Set<String> sizes = new CopyOnWriteArraySet<>(Set.of("10x15", "13x18", "20x30"));

	/** Mends the cause of a dead letter, which then succeeds when it is retried. */
	void offer(String size) {
		sizes.add(size);
	}

	@QueueJob(value = "print-order", maxAttempts = 5, backoff = "3s", timeout = "30s")
	void submit(Order order, JobContext job) throws ConnectException {
		if (!sizes.contains(order.size())) {
			throw new PermanentJobException("The print shop has no size " + order.size());
		}
		// Stands in for a remote service that struggles with big orders.
		if (order.copies() > 10 && job.attempt() < 4) {
			throw new ConnectException("The print shop did not answer");
		}
		logger.info("Ordered {} prints for member {}", order.copies(), order.memberId());
	}

	record Order(long memberId, String size, int copies) {
	}

}
