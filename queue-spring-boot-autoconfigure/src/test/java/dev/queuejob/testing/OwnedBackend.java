package dev.queuejob.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;

/**
 * A backend on a private server, which ends when the backend is closed.
 *
 * @param server the running server
 * @param corner where the jobs are
 */
public record OwnedBackend(ServerProcess server, TestBackend corner) implements TestBackend {

	public static OwnedBackend start(ServerProcess server) {
		return new OwnedBackend(server, server.start().backend());
	}

	@Override
	public Map<String, String> properties() {
		return corner.properties();
	}

	@Override
	public List<Class<?>> autoConfigurations() {
		return corner.autoConfigurations();
	}

	@Override
	public void close() {
		try {
			server.close();
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

}
