package dev.queuejob.store.jdbc;

import java.util.List;
import java.util.function.IntFunction;

import dev.queuejob.store.Claim;
import dev.queuejob.store.Delivery;
import dev.queuejob.store.RateLimit;
import dev.queuejob.store.Subscription;

/** Keeps a claim within its queue's global concurrency and rate limit. */
public final class ClusterLimits {

	private final SqlSession sql;

	private final Subscription subscription;

	private final String queue;

	private final IntFunction<List<Delivery>> take;

	/**
	 * Prepares one claim.
	 * @param take claims up to so many jobs in the same session
	 */
	public ClusterLimits(SqlSession sql, Subscription subscription, IntFunction<List<Delivery>> take) {
		this.sql = sql;
		this.subscription = subscription;
		this.queue = subscription.queue();
		this.take = take;
	}

	public Claim claim(int maxJobs, int maxBytes) {
		return subscription.isLimited() ? sql.atomically(() -> claimWithinLimits(maxJobs, maxBytes))
				: Claim.of(takeUpTo(maxJobs), maxJobs, maxBytes);
	}

	/**
	 * A permit of the global limit is a running row, so a dead node's come back with its
	 * jobs.
	 */
	private Claim claimWithinLimits(int maxJobs, int maxBytes) {
		String storedWindow = QueueControl.lock(sql, queue);
		Load load = sql
			.first("load", sql.parameters().queue(queue),
					(row, number) -> new Load(row.getInt("running"), row.getLong("read_at")))
			.orElseThrow();
		Integer global = subscription.globalConcurrency();
		int allowed = (global != null) ? Math.min(maxJobs, global - load.running()) : maxJobs;
		RateLimit rateLimit = subscription.rateLimit();
		if (rateLimit == null) {
			return Claim.of(takeUpTo(allowed), maxJobs, maxBytes);
		}
		RateWindow window = new RateWindow(rateLimit, storedWindow, load.now());
		List<Delivery> deliveries = takeUpTo(Math.min(allowed, window.available()));
		if (!deliveries.isEmpty()) {
			window.take(deliveries.size());
			sql.update("save-rate-window", sql.parameters().queue(queue).with("window", window.stored()));
		}
		return (window.available() == 0) ? new Claim(deliveries, window.untilAvailable())
				: Claim.of(deliveries, maxJobs, maxBytes);
	}

	private List<Delivery> takeUpTo(int maxJobs) {
		return (maxJobs > 0) ? take.apply(maxJobs) : List.of();
	}

	private record Load(int running, long now) {
	}

}
