package dev.queuejob.store;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

import dev.queuejob.CancelResult;
import dev.queuejob.JobInfo;
import dev.queuejob.JobProgress;

/** A store that can reach a single job, and that remembers finished ones. */
public interface JobDirectory extends JobStore {

	Optional<JobInfo> find(String queue, String id);

	/** Returns the id of the latest job that took this unique key or replace key. */
	Optional<String> holderOf(String queue, String key);

	/** Cancels a waiting job, or marks a running one for its worker's next renewal. */
	CancelResult cancel(String queue, String id);

	boolean reprioritize(String queue, String id, int priority);

	boolean reschedule(String queue, String id, Instant dueAt);

	/** Records the progress of those deliveries whose claim still holds. */
	void saveProgress(Map<Delivery, JobProgress> progress);

	/** Deletes, in bounded steps, the finished jobs that the retention does not keep. */
	void trim(String queue, RetentionRule retention);

}
