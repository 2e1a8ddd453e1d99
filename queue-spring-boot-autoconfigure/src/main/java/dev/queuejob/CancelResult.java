package dev.queuejob;

/** What {@link JobQueue#cancel} achieved. */
public enum CancelResult {

	/** The job was waiting and will never start. */
	CANCELLED,

	/** A worker holds the job and will be told to stop. The job may still succeed. */
	STOP_REQUESTED,

	/** The job had already succeeded, died or been cancelled. */
	ALREADY_FINISHED,

	/** The queue has no such job. */
	NOT_FOUND

}
