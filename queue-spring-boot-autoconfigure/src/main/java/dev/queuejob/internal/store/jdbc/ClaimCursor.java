package dev.queuejob.internal.store.jdbc;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/** What one claim on a queue passes on to the next, to save the database work. */
final class ClaimCursor {

	/**
	 * Only a queue that gives this many jobs in one claim, or in a tenth of a second,
	 * trades exact order for a cursor.
	 */
	private static final int POSITION_FROM_JOBS = 200;

	private static final Duration PERIOD = Duration.ofMillis(100);

	/** Under an old snapshot the top gets costly, and must not take up all the time. */
	private final HeadReadPacer top = new HeadReadPacer(PERIOD, Duration.ZERO, 4, System.nanoTime());

	private final List<Long> spent = new ArrayList<>();

	private final Map<Map.Entry<Integer, String>, Long> tenantPositions = new HashMap<>();

	private boolean readsTenantsFromTop;

	private boolean expectsTenants;

	private boolean hasTenantBacklog;

	private @Nullable Delivery position;

	private long startedFromTopAt;

	private long bytesPerJob = 1;

	private long periodEndsAt = System.nanoTime();

	private int jobsInPeriod;

	private boolean wasFast;

	/**
	 * Returns how many jobs are likely to fit. MySQL reads the whole of each row that it
	 * locks.
	 */
	synchronized int likelyToFit(int maxJobs, int maxBytes) {
		return (int) Math.min(maxJobs, maxBytes / bytesPerJob + 1);
	}

	/** Notes a claim that holds no job any more, whose list the next claim can delete. */
	synchronized void spent(long claim) {
		spent.add(claim);
	}

	/**
	 * Adds the spent claims, and where to start reading. Until a vacuum, the top of the
	 * index is full of entries for jobs that are gone, and a fast drain would pass them
	 * at every claim.
	 */
	synchronized Parameters describe(Parameters parameters) {
		if (position == null || top.waitAt(System.nanoTime()) == 0) {
			position = null;
			startedFromTopAt = System.nanoTime();
		}
		return withSpentClaims(parameters)
			.with("fromRank", (position != null) ? -Receipt.of(position).priority() : -Limits.MAX_PRIORITY)
			.with("fromAt", (position != null) ? Micros.of(position.dueAt()) : 0L);
	}

	synchronized Parameters withSpentClaims(Parameters parameters) {
		parameters.with("spent", spent.stream().mapToLong(Long::longValue).toArray());
		spent.clear();
		return parameters;
	}

	/**
	 * Returns whether the last claim met tenants, so that the next should expect them.
	 */
	synchronized boolean expectsTenants() {
		return expectsTenants;
	}

	/**
	 * Begins a claim that goes round the tenants, from their tops if it is time for that.
	 */
	synchronized void beginTurns() {
		position = null;
		startedFromTopAt = System.nanoTime();
		readsTenantsFromTop = top.waitAt(startedFromTopAt) == 0;
		if (readsTenantsFromTop) {
			tenantPositions.clear();
		}
	}

	/** Returns whether the last claim that went round the tenants was full. */
	synchronized boolean hasTenantBacklog() {
		return hasTenantBacklog;
	}

	synchronized void endTurns(boolean sawTenants, boolean full) {
		hasTenantBacklog = full;
		expectsTenants = sawTenants;
		if (readsTenantsFromTop) {
			top.recordRead(startedFromTopAt, System.nanoTime());
		}
	}

	/** Takes note of a claim that has left no ready job. */
	synchronized void tookAll(boolean sawTenants) {
		expectsTenants = sawTenants;
	}

	/** Returns the due time from which to read a tenant's jobs. */
	synchronized long positionOf(int priority, String tenant) {
		return tenantPositions.getOrDefault(Map.entry(priority, tenant), Long.MIN_VALUE);
	}

	/**
	 * Takes note of what some tenants gave.
	 * @return whether one came up short without having been read from its top
	 */
	synchronized boolean advance(int priority, Map<String, Integer> quotas, Map<String, List<Delivery>> taken) {
		boolean fast = isFastWith(taken.values().stream().mapToInt(List::size).sum());
		boolean skipped = false;
		for (Map.Entry<String, Integer> quota : quotas.entrySet()) {
			List<Delivery> jobs = taken.getOrDefault(quota.getKey(), List.of());
			boolean full = jobs.size() == quota.getValue();
			skipped |= tenantPositions.remove(Map.entry(priority, quota.getKey())) != null && !full;
			if (fast && full && jobs.size() > 1) {
				tenantPositions.put(Map.entry(priority, quota.getKey()), Micros.of(jobs.get(jobs.size() - 1).dueAt()));
			}
		}
		return skipped;
	}

	/**
	 * Takes note of a claim's result.
	 * @return whether it came up short without having started from the top
	 */
	synchronized boolean advance(List<Delivery> deliveries, int maxJobs) {
		bytesPerJob = 1
				+ (long) deliveries.stream().mapToInt((delivery) -> delivery.payload().length).average().orElse(0);
		if (position == null) {
			top.recordRead(startedFromTopAt, System.nanoTime());
		}
		boolean skipped = position != null && deliveries.size() < maxJobs;
		position = (isFastWith(deliveries.size()) && !deliveries.isEmpty()) ? deliveries.get(deliveries.size() - 1)
				: null;
		return skipped;
	}

	/** Counts a claim's jobs, and returns whether the queue is being drained fast. */
	private boolean isFastWith(int jobs) {
		long now = System.nanoTime();
		if (now - periodEndsAt >= 0) {
			wasFast = jobsInPeriod >= POSITION_FROM_JOBS && now - periodEndsAt < PERIOD.toNanos();
			jobsInPeriod = 0;
			periodEndsAt = now + PERIOD.toNanos();
		}
		jobsInPeriod += jobs;
		return wasFast || jobs >= POSITION_FROM_JOBS;
	}

	/** Returns how long it is until a claim starts from the top. */
	synchronized Duration untilTop() {
		return Duration.ofNanos((position != null) ? top.waitAt(System.nanoTime()) : 0);
	}

}
