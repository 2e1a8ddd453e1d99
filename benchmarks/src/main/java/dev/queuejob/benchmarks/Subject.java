package dev.queuejob.benchmarks;

import java.util.List;
import java.util.function.Consumer;

/** A job library with one queue. Its workers are stopped at first. */
interface Subject extends AutoCloseable {

	int WORKERS = 16;

	Sandbox sandbox();

	/** Returns when the job is stored. */
	void enqueue(Payload payload);

	/** Returns when the jobs are stored. */
	void enqueueAll(List<Payload> payloads);

	void startWorkers(Consumer<Payload> handler);

	void stopWorkers();

	/** Asks the store whether any job is waiting or running. */
	boolean hasUnfinished();

	@Override
	void close();

}
