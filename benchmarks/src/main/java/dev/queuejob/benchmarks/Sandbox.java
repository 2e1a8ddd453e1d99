package dev.queuejob.benchmarks;

import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;

/** A trial's own corner of a local server, removed when it is closed. */
interface Sandbox extends AutoCloseable {

	static String uniqueName() {
		return "bench" + ProcessHandle.current().pid() + "x" + ThreadLocalRandom.current().nextInt(10_000);
	}

	/** Returns the Spring properties that point an application at it. */
	Map<String, String> properties();

	/** Lets the server catch up after a bulk load, the same for every contender. */
	default void settle() {
	}

	@Override
	void close();

}
