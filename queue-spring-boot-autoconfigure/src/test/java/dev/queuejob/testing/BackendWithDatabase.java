package dev.queuejob.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A backend for an application that also has a database, and so an outbox.
 *
 * @param name the value of {@code queue.backend}
 * @param jobs where the jobs are
 * @param database the application's database
 */
public record BackendWithDatabase(String name, TestBackend jobs, SqlBackend database) implements TestBackend {

	@Override
	public Map<String, String> properties() {
		Map<String, String> properties = new HashMap<>(database.properties());
		properties.putAll(jobs.properties());
		properties.put("queue.backend", name);
		return properties;
	}

	@Override
	public List<Class<?>> autoConfigurations() {
		return Stream.concat(jobs.autoConfigurations().stream(), database.autoConfigurations().stream()).toList();
	}

	@Override
	public void close() {
		try (jobs) {
			database.close();
		}
	}

}
