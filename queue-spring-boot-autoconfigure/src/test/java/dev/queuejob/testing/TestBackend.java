package dev.queuejob.testing;

import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A private corner of a real server, which is cleaned up when it is closed. */
public interface TestBackend extends AutoCloseable {

	/**
	 * Returns a name that no other test uses, fit for a queue, a namespace or a schema.
	 */
	static String uniqueName() {
		return "t" + UUID.randomUUID().toString().substring(0, 8) + Long.toString(System.nanoTime() % 1296, 36);
	}

	/** Returns the Spring properties that point an application at it. */
	Map<String, String> properties();

	/**
	 * Returns the auto-configurations that connect to it: Boot's and the backend's own.
	 */
	List<Class<?>> autoConfigurations();

	@Override
	void close();

}
