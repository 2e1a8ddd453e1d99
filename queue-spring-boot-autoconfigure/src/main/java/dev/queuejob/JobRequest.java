package dev.queuejob;

import java.time.Duration;
import java.time.Instant;

/**
 * A job on its way to a queue. Nothing is stored until {@link #enqueue()}. Keys have 1 to
 * 255 characters, belong to their queue and are compared exactly.
 */
public interface JobRequest {

	/** Makes the job due after this time, up to four years, on the store's clock. */
	JobRequest delay(Duration delay);

	/** Makes the job due at this time. With a time in the past it is ready at once. */
	JobRequest at(Instant dueAt);

	/** Sets the priority, from -1000 to 1000. Higher runs first; the default is 0. */
	JobRequest priority(int priority);

	/**
	 * While a job with this key is unfinished, adds nothing and returns that job's id.
	 */
	JobRequest uniqueKey(String key);

	/**
	 * Replaces the payload, priority and due time of the waiting job with this key. If
	 * that job is running, one more run follows it.
	 */
	JobRequest replaceKey(String key);

	/**
	 * Runs the jobs that share this key one at a time, in the order they were enqueued.
	 */
	JobRequest orderKey(String key);

	/**
	 * Adds the job, as {@link JobQueue#enqueue} does.
	 * @return the job's id
	 */
	String enqueue();

}
