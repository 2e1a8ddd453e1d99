package dev.queuejob.internal.store.rabbit;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

import dev.queuejob.JobError;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.StoredJson;
import dev.queuejob.internal.store.Transition;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a job so far.
 *
 * @param attempts the attempts that it has spent
 * @param crashes how often the broker took it back from a worker
 * @param errors its recent failures, latest first
 * @param diedAt when it became a dead letter
 */
record AttemptHistory(int attempts, int crashes, List<JobError> errors, @Nullable Instant diedAt) {

	static final AttemptHistory NONE = new AttemptHistory(0, 0, List.of(), null);

	private static final int MAX_ERROR_BYTES = 80 << 10;

	private static final String REDELIVERED = "Redelivered";

	/** Reads the header that {@link #errorsJson()} wrote. */
	static List<JobError> errors(@Nullable Object header) {
		return StoredJson.errorsOnDemand(Objects.toString(header, null));
	}

	AttemptHistory after(Transition transition) {
		return new AttemptHistory(transition.attemptsAfter(attempts + 1), crashes,
				transition.errors().isEmpty() ? errors : transition.errors(),
				(transition.state() == JobState.DEAD) ? Instant.now() : null);
	}

	/** Notes the possible causes among the errors, once for a series of crashes. */
	AttemptHistory crashed() {
		List<JobError> noted = new ArrayList<>(errors);
		if (errors.isEmpty() || !REDELIVERED.equals(errors.get(0).type())) {
			noted.add(0,
					new JobError(attempts + 1, Instant.now(), REDELIVERED, "RabbitMQ took the job back: its worker "
							+ "died, lost its connection, or held a job for longer than the broker's consumer_timeout.",
							""));
		}
		return new AttemptHistory(attempts, crashes + 1, noted, null);
	}

	/** Returns as many of the latest errors as a header has room for. */
	String errorsJson() {
		for (int kept = errors.size();; kept /= 2) {
			String json = StoredJson.write(errors.subList(0, kept));
			if (json.length() <= MAX_ERROR_BYTES) {
				return json;
			}
		}
	}

}
