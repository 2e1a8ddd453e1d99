package dev.queuejob.store;

import java.time.Duration;
import java.util.List;

import dev.queuejob.JobError;

/** What becomes of a claimed job. */
public sealed interface Outcome {

	/** The job succeeded. */
	Outcome DONE = new Done();

	/** The job goes back to its place in the queue. */
	Outcome HAND_BACK = new Release(Duration.ZERO);

	/** Returns what replaces the job's recent failures, or nothing if they stay. */
	List<JobError> errors();

	/** Returns how long the job waits for its next run, if it has one. */
	Duration delay();

	/** The job succeeded, which spends the attempt. */
	record Done() implements Outcome {

		@Override
		public List<JobError> errors() {
			return List.of();
		}

		@Override
		public Duration delay() {
			return Duration.ZERO;
		}
	}

	/**
	 * The attempt is spent and another follows.
	 *
	 * @param delay how long the job waits
	 * @param errors replaces its recent failures
	 */
	record Retry(Duration delay, List<JobError> errors) implements Outcome {
	}

	/**
	 * The attempt is spent and the job becomes a dead letter.
	 *
	 * @param errors replaces its recent failures
	 */
	record Dead(List<JobError> errors) implements Outcome {

		@Override
		public Duration delay() {
			return Duration.ZERO;
		}
	}

	/**
	 * The job waits again, and no attempt is spent.
	 *
	 * @param delay how long it waits; with zero it keeps its due time and so its place
	 */
	record Release(Duration delay) implements Outcome {

		@Override
		public List<JobError> errors() {
			return List.of();
		}
	}

}
