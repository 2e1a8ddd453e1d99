package dev.queuejob.worker;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.queuejob.JobError;
import dev.queuejob.store.Delivery;
import dev.queuejob.support.Text;

/** Turns whatever a handler throws into text that is safe to store. */
final class Failures {

	private static final int KEPT_ERRORS = 5;

	private static final int MAX_CAUSES = 8;

	private static final int MAX_MESSAGE_BYTES = 1000;

	private static final int MAX_TRACE_BYTES = 6000;

	private Failures() {
	}

	/** Returns the delivery's recent failures with this one in front. */
	static List<JobError> add(Delivery delivery, Throwable error) {
		JobError latest = new JobError(delivery.attempt(), Instant.now(), error.getClass().getName(), message(error),
				stackTrace(error));
		return Stream.concat(Stream.of(latest), delivery.errors().stream()).limit(KEPT_ERRORS).toList();
	}

	/** Returns the exception and its first few causes, which may form a circle. */
	static List<Throwable> causes(Throwable error) {
		return Stream.iterate(error, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES).distinct().toList();
	}

	/** Returns the exception's class and message on one line. */
	static String summary(Throwable error) {
		String message = Text.line(message(error), MAX_MESSAGE_BYTES);
		return error.getClass().getName() + (message.isEmpty() ? "" : ": " + message);
	}

	/**
	 * Gives each cause an equal share of the space, so that the root cause is never cut
	 * off.
	 */
	static String stackTrace(Throwable error) {
		List<Throwable> causes = causes(error);
		int share = MAX_TRACE_BYTES / causes.size();
		return causes.stream()
			.map((cause) -> Text.clean(frames(cause, share), share))
			.collect(Collectors.joining("\nCaused by: "));
	}

	private static String frames(Throwable error, int maxLength) {
		StringBuilder text = new StringBuilder(Text.line(summary(error), maxLength / 2));
		for (StackTraceElement frame : error.getStackTrace()) {
			String line = "\n\tat " + frame;
			if (text.length() + line.length() > maxLength) {
				break;
			}
			text.append(line);
		}
		return text.toString();
	}

	private static String message(Throwable error) {
		try {
			return Text.clean(Objects.requireNonNullElse(error.getMessage(), ""), MAX_MESSAGE_BYTES);
		}
		catch (RuntimeException | StackOverflowError ex) {
			return "(its getMessage() threw " + ex.getClass().getName() + ")";
		}
	}

}
