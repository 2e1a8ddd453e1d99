package dev.queuejob;

import java.time.Instant;
import java.util.Collection;
import java.util.stream.Stream;

import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;
import org.springframework.lang.CheckReturnValue;

/**
 * The jobs that pass some filters. A selection is immutable: each filter returns a new
 * one, and a job must pass them all. Text is compared exactly, with no wildcards.
 * <p>
 * Ids, tags and tenants are looked up in an index. Without one of those, a selection
 * reads its queues a batch at a time. An action leaves out the jobs that came into the
 * selection after it began, and is no part of the caller's transaction.
 * <p>
 * On RabbitMQ a selection holds only dead letters.
 */
public interface JobSelection {

	/** Keeps the jobs with these ids, and so none if there are none. */
	@CheckReturnValue
	JobSelection ids(Collection<String> ids);

	/** Keeps the jobs in any of these states. */
	@CheckReturnValue
	JobSelection inState(JobState... states);

	/** Keeps the jobs with this tag. */
	@CheckReturnValue
	JobSelection tagged(String tag);

	/** Keeps this tenant's jobs. */
	@CheckReturnValue
	JobSelection tenant(String id);

	/** Keeps the jobs that were enqueued at or after one time, and before another. */
	@CheckReturnValue
	JobSelection enqueuedBetween(Instant from, Instant to);

	/** Keeps the jobs with this text in the type, message or stack trace of an error. */
	@CheckReturnValue
	JobSelection errorContaining(String text);

	/**
	 * Keeps the jobs with this text in their stored payload, or in a string within it.
	 */
	@CheckReturnValue
	JobSelection payloadContaining(String text);

	/** Reads the jobs as they are asked for, queue by queue, in no promised order. */
	Stream<JobInfo> stream();

	/**
	 * Reads one window of {@link #stream()}. A job that stays in the selection appears in
	 * exactly one window, whichever others come and go.
	 * @param position {@code ScrollPosition.keyset()} to begin, and then a position from
	 * the last window
	 * @param limit from 1 to 1,000. A window of large jobs may hold fewer.
	 */
	Window<JobInfo> scroll(ScrollPosition position, int limit);

	/** Counts the jobs. */
	long count();

	/**
	 * Makes the dead letters ready again, with a full set of attempts.
	 * @return how many there were
	 */
	long retry();

	/**
	 * Cancels the waiting jobs, and asks the running ones to stop.
	 * @return how many there were
	 */
	long cancel();

	/**
	 * Makes the jobs that are due later due now. They still wait for their order key.
	 * @return how many there were
	 */
	long runNow();

	/**
	 * Erases the jobs with their history, errors, steps and results, and frees their
	 * keys. A running job is asked to stop, and erased once it has or after five seconds.
	 * An entity's row stays, as not queued. A workflow and its children are separate
	 * jobs, and a parent keeps the outcomes of its children until it is erased itself.
	 * @return how many there were
	 */
	long delete();

}
