package dev.queuejob.internal.worker;

import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.queuejob.JobError;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.support.Text;

/** Turns whatever a handler throws into text that is safe to store. */
final class Failures {

	private static final int KEPT_ERRORS = 5;

	/** Ends a chain whose {@code getCause()} makes a new exception at each call. */
	private static final int MAX_CAUSES = 10_000;

	/** A stack trace shows this many causes from each end of a long chain. */
	private static final int SHOWN_AT_EACH_END = 4;

	private static final int MAX_MESSAGE_BYTES = 1000;

	private static final int MAX_TRACE_BYTES = 6000;

	private static final String CAUSED_BY = "\nCaused by: ";

	private static final List<String> WORKER_PACKAGES = List.of("dev.queuejob.internal.", "java.", "jdk.");

	private Failures() {
	}

	/** Returns the delivery's recent failures with this one in front. */
	static List<JobError> add(Delivery delivery, Throwable error) {
		JobError latest = new JobError(delivery.attempt(), Instant.now(), error.getClass().getName(), message(error),
				stackTrace(error));
		return Stream.concat(Stream.of(latest), delivery.errors().stream()).limit(KEPT_ERRORS).toList();
	}

	/** Returns the exception and its causes, each once even if they form a circle. */
	static List<Throwable> causes(Throwable error) {
		Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
		return Stream.iterate(error, (cause) -> cause != null && seen.add(cause), Throwable::getCause)
			.limit(MAX_CAUSES)
			.toList();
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
		int hidden = causes.size() - 2 * SHOWN_AT_EACH_END;
		if (hidden <= 0) {
			return trace(causes, MAX_TRACE_BYTES);
		}
		return trace(causes.subList(0, SHOWN_AT_EACH_END), MAX_TRACE_BYTES / 2) + "\n... " + hidden + " more causes"
				+ CAUSED_BY + trace(causes.subList(SHOWN_AT_EACH_END + hidden, causes.size()), MAX_TRACE_BYTES / 2);
	}

	private static String trace(List<Throwable> causes, int maxBytes) {
		int share = maxBytes / causes.size();
		return causes.stream()
			.map((cause) -> Text.clean(frames(cause, share), share))
			.collect(Collectors.joining(CAUSED_BY));
	}

	private static String frames(Throwable error, int maxLength) {
		StringBuilder text = new StringBuilder(Text.line(summary(error), maxLength / 2));
		for (StackTraceElement frame : withoutWorker(error.getStackTrace())) {
			String line = "\n\tat " + frame;
			if (text.length() + line.length() > maxLength) {
				break;
			}
			text.append(line);
		}
		return text.toString();
	}

	/**
	 * Leaves out the frames with which every job's stack begins, unless there are no
	 * others. They would be most of what is stored of a failure.
	 */
	private static StackTraceElement[] withoutWorker(StackTraceElement[] frames) {
		for (int length = frames.length; length > 0; length--) {
			if (WORKER_PACKAGES.stream().noneMatch(frames[length - 1].getClassName()::startsWith)) {
				return Arrays.copyOf(frames, length);
			}
		}
		return frames;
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
