package dev.queuejob.testing;

import java.io.IOException;

/** A server of a test's own, which it may kill and start again with the same files. */
public interface ServerProcess extends AutoCloseable {

	/** Starts the server and waits until it takes connections. */
	ServerProcess start();

	/** Ends the server with SIGKILL. */
	void kill();

	/** Returns an empty corner of the running server. */
	TestBackend backend();

	@Override
	void close() throws IOException;

}
