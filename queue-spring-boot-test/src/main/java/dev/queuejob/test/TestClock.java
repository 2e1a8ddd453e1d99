package dev.queuejob.test;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;

/** A clock that stands still until a test moves it. */
final class TestClock implements InstantSource {

	private Instant start = Instant.now().truncatedTo(ChronoUnit.MILLIS);

	private Duration moved = Duration.ZERO;

	@Override
	public synchronized Instant instant() {
		return start.plus(moved);
	}

	/**
	 * Returns real time plus this clock's moves. An entity's job needs that, because it
	 * gets its due time from the JVM.
	 */
	InstantSource running() {
		return () -> Instant.now().plus(moved());
	}

	private synchronized Duration moved() {
		return moved;
	}

	synchronized void move(Duration duration) {
		moved = moved.plus(duration);
	}

	synchronized void restartAt(Instant time) {
		start = time;
		moved = Duration.ZERO;
	}

}
