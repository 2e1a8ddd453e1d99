package dev.queuejob.internal.store;

import java.time.Instant;

/** A store that can retry or delete dead letters without reading them. */
@FunctionalInterface
public interface DeadLetterBatches {

	/**
	 * Retries or deletes up to a batch of the oldest dead letters, and returns how many.
	 * It may pass over some, such as locked ones, which a {@link QueueSelection} reaches.
	 * @param diedBy a time of the store's, after which a death does not count
	 */
	int changeOldest(String queue, JobAction action, Instant diedBy);

}
