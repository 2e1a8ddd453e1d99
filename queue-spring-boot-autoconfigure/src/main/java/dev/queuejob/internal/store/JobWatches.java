package dev.queuejob.internal.store;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

import dev.queuejob.JobState;
import dev.queuejob.internal.support.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Reports the ends of watched jobs. A watcher is a line of up to 400 ASCII characters
 * that means nothing to the store, and is cheapest if many jobs share it. A job gets one
 * from {@link NewJob#watcher()} or with a {@link JobJournal.ClaimedEntry}. When the job
 * finishes or is deleted, by whatever route, the same atomic write turns each of its
 * watchers into a {@link JobEnd}, which is kept until it is acknowledged. A watcher
 * outlasts a replacement of its job.
 */
public interface JobWatches {

	/**
	 * The most ends of one claim. It is more than one write ends, so that a relay keeps
	 * up.
	 */
	int MOST_ENDS = 5 * Limits.MAX_BATCH;

	/**
	 * Passes on at least those ends of a queue's jobs that stay unacknowledged during the
	 * call, whether or not they are claimed. It may be slow.
	 */
	void forEachEnd(String queue, Consumer<JobEnd> action);

	/**
	 * Takes a batch of the ends of any queues, up to {@link #MOST_ENDS} or a few
	 * megabytes. When there are none, it costs one call for each server.
	 * @param lease how long they are kept from other callers
	 */
	List<JobEnd> claimEnds(Duration lease);

	/** Deletes ends that {@link #claimEnds} has given in one batch. */
	void acknowledge(List<JobEnd> ends);

	/**
	 * Calls back, quickly, whenever there may be new ends: always for this node's writes,
	 * and for those of other nodes as far as wake-ups reach it.
	 * @return what stops the calls
	 */
	AutoCloseable onEnds(Runnable callback);

	/**
	 * The end of a watched job.
	 *
	 * @param watcher the watcher
	 * @param jobId the job's id
	 * @param state how it finished, or {@code null} if it was deleted first
	 * @param result the value of its {@link Transition.Result}
	 * @param receipt what the store needs to delete it. Ends with equal receipts are
	 * always claimed together.
	 */
	record JobEnd(String watcher, String jobId, @Nullable JobState state, byte @Nullable [] result, Object receipt) {
	}

}
