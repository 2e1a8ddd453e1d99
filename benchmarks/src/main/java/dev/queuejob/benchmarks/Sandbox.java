package dev.queuejob.benchmarks;

import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** A trial's own corner of a local server, removed when it is closed. */
interface Sandbox extends AutoCloseable {

	static String uniqueName() {
		return "bench" + ProcessHandle.current().pid() + "x" + ThreadLocalRandom.current().nextInt(10_000);
	}

	/** Returns the Spring properties that point an application at it. */
	Map<String, String> properties();

	/** Returns the same as {@code name=value}. */
	default Stream<String> assignments() {
		return properties().entrySet().stream().map(Object::toString);
	}

	/** Lets the server catch up after a bulk load, the same for every contender. */
	default void settle() {
	}

	@Override
	void close();

}
