package dev.queuejob.internal.store;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import dev.queuejob.internal.support.Limits;

/**
 * One worker's line to a store. Different threads poll and claim, renew, and settle at
 * the same time. Any call may be repeated after a failure.
 */
public interface JobFeed extends AutoCloseable {

	/**
	 * Makes due jobs ready, cancels the waiting jobs that have expired, and says what
	 * each subscribed queue holds. When there is nothing to change, it costs one call
	 * however many queues there are. It fails if the store is out of reach, and leaves
	 * out the queues on a part of it that is.
	 * @param judgeLeases whether to free the jobs whose lease has lapsed, counting a
	 * crash against each; otherwise leases play no part
	 */
	Map<String, PollResult> poll(boolean judgeLeases);

	/**
	 * Does the same for some of the queues, or for all if that costs no more. It may put
	 * off looking at running jobs, and then asks for another poll.
	 */
	default Map<String, PollResult> poll(Set<String> queues, boolean judgeLeases) {
		return poll(judgeLeases);
	}

	/**
	 * Takes ready jobs, by priority and then due time, without waiting for any. A paused
	 * queue gives none. In a {@link TenantDirectory}, the tenants of a priority take
	 * turns.
	 * @param maxJobs from 1 to {@link #largestClaim()}
	 * @param maxBytes no job is added once the payloads taken reach this size
	 */
	Claim claim(String queue, int maxJobs, int maxBytes);

	default int largestClaim() {
		return Limits.MAX_BATCH;
	}

	/**
	 * Extends the leases that still hold, and returns each delivery's standing in order.
	 */
	List<LeaseStatus> renew(List<Delivery> deliveries);

	/**
	 * Writes each transition whose claim still holds, and ends that claim. One rule is
	 * the store's, because it must be atomic with the write: a job that was asked to
	 * stop, or whose replace key has passed to a newer job, gets
	 * {@link Transition#withoutAnotherRun}.
	 * @param settlements at most 1,000
	 * @return what became of each, in order
	 */
	List<SettleResult> settle(List<Settlement> settlements);

	/** Returns whether only a poll finds the jobs that other nodes enqueue. */
	default boolean missesOtherNodes() {
		return false;
	}

	/** Returns this feed if its server sends jobs unasked. */
	default Optional<PushFeed> pushed() {
		return Optional.empty();
	}

	/** Returns this feed if it honours rate limits. */
	default Optional<RateLimitedFeed> rateLimited() {
		return Optional.empty();
	}

	@Override
	void close();

	/** What became of a settlement. */
	enum SettleResult {

		/** It is stored. */
		SAVED,

		/**
		 * The claim has ended, but not with the retry or dead letter that was asked for.
		 * During its run the job was cancelled, replaced, deleted or requested again.
		 */
		SUPERSEDED,

		/** It changed nothing, because the claim had passed to someone else. */
		LOST,

		/**
		 * It cannot be stored yet, as when an open transaction has locked the job or its
		 * part of a cluster is away. Try again later.
		 */
		LOCKED

	}

	/** What a renewal learned about a claim. */
	enum LeaseStatus {

		/** It holds, and its lease is renewed. */
		HELD,

		/** It holds, but a lock kept its lease from being renewed. Try again soon. */
		LOCKED,

		/** It holds, and its job has been asked to stop. */
		STOP_REQUESTED,

		/** It has ended, or passed to someone else. */
		LOST

	}

}
