package dev.queuejob.client;

import java.util.List;
import java.util.function.Function;

import dev.queuejob.store.JobStore;
import dev.queuejob.store.NewJob;

/** Surrounds each call that enqueues jobs, on the caller's thread. */
@FunctionalInterface
public interface EnqueueListener {

	/** For a node that nothing watches. */
	EnqueueListener NONE = (store, jobs, enqueue) -> enqueue.apply(jobs);

	/**
	 * Passes the jobs on, perhaps with headers, and returns their ids.
	 * @param jobs at least one, all of one queue
	 */
	List<String> enqueueing(JobStore store, List<NewJob> jobs, Function<List<NewJob>, List<String>> enqueue);

}
