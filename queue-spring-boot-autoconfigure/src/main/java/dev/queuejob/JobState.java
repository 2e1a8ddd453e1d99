package dev.queuejob;

/** Where a job is in its life. */
public enum JobState {

	/** Delayed, awaiting a retry, or awaiting its turn behind an order key. */
	SCHEDULED,

	/** Due, and waiting for a worker. */
	READY,

	/** Held by a worker. */
	RUNNING,

	/** Its handler returned. */
	SUCCEEDED,

	/** Failed for good, and kept until someone retries or purges it. */
	DEAD,

	/** Cancelled before it could succeed. */
	CANCELLED;

	/** Returns whether nothing more will happen to the job by itself. */
	public boolean isFinished() {
		return this == SUCCEEDED || this == DEAD || this == CANCELLED;
	}

}
