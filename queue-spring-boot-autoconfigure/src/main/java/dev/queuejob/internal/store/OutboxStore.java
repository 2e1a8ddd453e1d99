package dev.queuejob.internal.store;

import java.util.Map;
import java.util.Optional;

import dev.queuejob.JobInfo;

/** A store that can hold jobs on their way to another one. */
public interface OutboxStore extends AliasStore, TransactionalStore {

	/** Returns the id of the latest unfinished job with this order key. */
	Optional<String> lastInLine(String queue, String orderKey);

	/** Makes this node's writes to a queue wake no other node, which then has to poll. */
	void wakeOnlyThisNodeFor(String queue);

	/** Like {@link #find}, with the job's headers. */
	Optional<Entry> entry(String queue, String id);

	/**
	 * A job with its headers.
	 *
	 * @param job the job
	 * @param headers what was enqueued with it
	 */
	record Entry(JobInfo job, Map<String, String> headers) {
	}

}
