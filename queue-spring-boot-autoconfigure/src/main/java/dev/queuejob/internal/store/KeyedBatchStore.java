package dev.queuejob.internal.store;

import java.util.List;
import java.util.Map;

/** A store that can take the keys of many callers' jobs in one write. */
@FunctionalInterface
public interface KeyedBatchStore {

	/**
	 * Stores the jobs of separate callers, who have no transaction, as far as that takes
	 * a few calls and no wait for a lock. The jobs are of one queue, and each has a key.
	 * @return by the id of each job that it has dealt with, what {@link JobStore#enqueue}
	 * would return for it
	 */
	Map<String, String> enqueueWithoutWaiting(List<NewJob> jobs);

}
