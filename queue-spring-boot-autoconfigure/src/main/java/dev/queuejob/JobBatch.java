package dev.queuejob;

import java.util.Iterator;
import java.util.List;

/**
 * The jobs of one run of a handler with a {@link QueueJob#batchSize() batch size}. When
 * the handler returns, every job that it has not {@linkplain Item#fail failed} succeeds.
 *
 * @param <T> the payload type
 */
public interface JobBatch<T> extends Iterable<JobBatch.Item<T>> {

	/** Returns the jobs in running order. There is at least one. */
	List<Item<T>> items();

	/** Returns the payloads in the order of {@link #items()}. */
	default List<T> payloads() {
		return items().stream().map(Item::payload).toList();
	}

	@Override
	default Iterator<Item<T>> iterator() {
		return items().iterator();
	}

	/**
	 * One job of a batch.
	 *
	 * @param <T> the payload type
	 */
	interface Item<T> {

		/** Returns the job's payload. */
		T payload();

		/** Returns the job's context. */
		JobContext context();

		/** Ends this job alone as if its handler had thrown {@code error}. */
		void fail(Throwable error);

	}

}
