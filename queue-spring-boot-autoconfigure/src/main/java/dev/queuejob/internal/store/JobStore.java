package dev.queuejob.internal.store;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;

import dev.queuejob.JobInfo;
import dev.queuejob.JobQueue;
import dev.queuejob.JobState;
import dev.queuejob.UnsupportedByBackendException;
import dev.queuejob.internal.support.QueueSetupException;

/** Keeps the jobs of any number of queues. Thread-safe. */
public interface JobStore {

	/** More bytes than any payload has. */
	int WHOLE_PAYLOAD = 1 << 30;

	/** Returns the backend's name as users write it in {@code queue.backend}. */
	String backend();

	Abilities abilities();

	/**
	 * Refuses a job that this store could not honour. It runs on the caller's thread,
	 * before a write that may be put off until a commit.
	 * @throws UnsupportedByBackendException with the way out
	 */
	void check(NewJob job);

	/**
	 * Stores jobs durably and wakes their workers.
	 * @return for each job its own id, or the id of the job that holds its key
	 */
	List<String> enqueue(List<NewJob> jobs);

	/**
	 * Prepares to deliver the jobs of these queues to one worker.
	 * @throws QueueSetupException if a subscription asks for what the store cannot do
	 */
	JobFeed open(List<Subscription> subscriptions, Wakeups wakeups);

	/** Makes one cheap call to the server, and throws if it is out of reach. */
	void ping();

	/**
	 * Describes a queue, without reading all of its jobs.
	 * @param countLimit where counting a state may stop, if counting takes time
	 */
	QueueStatus status(String queue, long countLimit);

	/** Returns the states whose jobs {@link #list} can give. */
	default Set<JobState> listedStates() {
		return EnumSet.allOf(JobState.class);
	}

	/**
	 * Returns whether its jobs are an application's rows, which have one time and no
	 * priority, and stay when their job is deleted.
	 */
	default boolean holdsEntities() {
		return false;
	}

	/** Lists jobs as {@link JobQueue#list} does. */
	default List<JobInfo> list(String queue, JobState state, int offset, int limit) {
		return list(queue, state, offset, limit, WHOLE_PAYLOAD);
	}

	/**
	 * Lists jobs in a bounded amount of memory. A store whose jobs can be large reads a
	 * few megabytes at a time into a {@link JobPage}, and leaves out a job that is
	 * deleted before its payload has been read.
	 * @param payloadBytes how much of each payload is needed; the rest may be left out
	 */
	List<JobInfo> list(String queue, JobState state, int offset, int limit, int payloadBytes);

	/** Pauses or resumes a queue on every node, lastingly. */
	void setPaused(String queue, boolean paused);

	/** Makes one dead letter ready with no attempts or crashes, keeping its errors. */
	boolean retry(String queue, String id);

	/** Retries the dead letters that exist now, and returns their number. */
	default long retryDead(String queue) {
		return QueueSelection.applyToDeadLetters(this, queue, JobAction.RETRY);
	}

	/** Deletes the dead letters that exist now, and returns their number. */
	default long purgeDead(String queue) {
		return QueueSelection.applyToDeadLetters(this, queue, JobAction.DELETE);
	}

}
