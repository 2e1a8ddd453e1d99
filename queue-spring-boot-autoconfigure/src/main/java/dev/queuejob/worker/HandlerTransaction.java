package dev.queuejob.worker;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

import org.springframework.transaction.support.TransactionOperations;

/**
 * The transaction that surrounds each run of a queue, together with its jobs' completion.
 *
 * @param operations begins and ends it
 * @param permits limits how many are open at once, across the queues that share it
 */
public record HandlerTransaction(TransactionOperations operations, Semaphore permits) {

	/** Returns whether the caller got a permit in time, which it must then release. */
	boolean tryAcquire(Duration patience) {
		try {
			return permits.tryAcquire(patience.toNanos(), TimeUnit.NANOSECONDS);
		}
		catch (InterruptedException ex) {
			return false;
		}
	}

}
