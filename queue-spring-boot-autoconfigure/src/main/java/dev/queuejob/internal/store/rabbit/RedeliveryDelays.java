package dev.queuejob.internal.store.rabbit;

import java.time.Duration;
import java.util.random.RandomGenerator;

/**
 * Delays for jobs that the broker has taken back from a worker. They separate the jobs
 * that were lost together, or one that crashes its worker would take the same others with
 * it every time. The range widens as jobs come closer to being dead letters.
 */
final class RedeliveryDelays {

	private static final long LEAST_MILLIS = 250;

	private static final int WIDEST_RANGE_SECONDS = 4;

	/**
	 * Steps of the golden ratio keep any number of successive delays evenly apart, where
	 * random ones would sometimes coincide.
	 */
	private static final double STEP = (Math.sqrt(5) - 1) / 2;

	/** Where in each range the latest delay lay, from 0 to 1. */
	private final double[] positions;

	/** Starts each range at random, since lost jobs may go to several nodes. */
	RedeliveryDelays(RandomGenerator random) {
		this.positions = random.doubles(WIDEST_RANGE_SECONDS).toArray();
	}

	/** Returns the delay for a job that has had this many earlier crashes. */
	synchronized Duration next(int crashes) {
		int range = Math.min(crashes, WIDEST_RANGE_SECONDS - 1);
		positions[range] = (positions[range] + STEP) % 1;
		return Duration.ofMillis(LEAST_MILLIS + (long) (positions[range] * (range + 1) * 1000));
	}

}
