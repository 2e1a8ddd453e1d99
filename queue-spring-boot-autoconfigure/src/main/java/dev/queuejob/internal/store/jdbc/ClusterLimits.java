package dev.queuejob.internal.store.jdbc;

import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

import dev.queuejob.internal.store.Claim;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.RateLimitedFeed;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.support.Micros;

/** Keeps a queue's claims within its global concurrency and rate limit. */
public final class ClusterLimits {

	private final SqlSession sql;

	private final Subscription subscription;

	private final String queue;

	public ClusterLimits(SqlSession sql, Subscription subscription) {
		this.sql = sql;
		this.subscription = subscription;
		this.queue = subscription.queue();
	}

	/**
	 * Makes one claim.
	 * @param take claims up to so many jobs in the same session
	 */
	public Claim claim(int maxJobs, int maxBytes, IntFunction<List<Delivery>> take) {
		IntFunction<List<Delivery>> takeUpTo = (most) -> (most > 0) ? take.apply(most) : List.of();
		return subscription.isLimited() ? sql.atomically(() -> claimWithinLimits(maxJobs, maxBytes, takeUpTo))
				: Claim.of(takeUpTo.apply(maxJobs), maxJobs, maxBytes);
	}

	/**
	 * A permit of the global limit is a running row, so a dead node's come back with its
	 * jobs.
	 */
	private Claim claimWithinLimits(int maxJobs, int maxBytes, IntFunction<List<Delivery>> takeUpTo) {
		Load load = lockAndLoad();
		Integer global = subscription.globalConcurrency();
		int allowed = (global != null) ? Math.min(maxJobs, global - load.running()) : maxJobs;
		if (subscription.rateLimit() == null) {
			return Claim.of(takeUpTo.apply(allowed), maxJobs, maxBytes);
		}
		RateWindow window = window(load);
		List<Delivery> deliveries = takeUpTo.apply(Math.min(allowed, window.available()));
		if (!deliveries.isEmpty()) {
			deliveries.forEach((delivery) -> window.take(Micros.of(delivery.claimedAt())));
			save(window);
		}
		return (window.available() == 0) ? new Claim(deliveries, window.untilAvailable())
				: Claim.of(deliveries, maxJobs, maxBytes);
	}

	/** Does what {@link RateLimitedFeed#reportStarts} does. */
	public boolean reportStarts(List<RateLimitedFeed.Start> starts) {
		return sql.atomically(() -> {
			Load load = lockAndLoad();
			if (subscription.rateLimit() != null) {
				RateWindow window = window(load);
				starts.forEach(window::report);
				save(window);
			}
			new TenantAllowances(sql, subscription).reportStarts(starts);
			return true;
		});
	}

	private Load lockAndLoad() {
		QueueControl.lock(sql, queue);
		return sql
			.first("load", sql.parameters().queue(queue),
					(row, number) -> new Load(row.getInt("running"), row.getString("rate_window"),
							row.getLong("read_at")))
			.orElseThrow();
	}

	private RateWindow window(Load load) {
		return new RateWindow(Objects.requireNonNull(subscription.rateLimit()), subscription.lease(), load.rateWindow(),
				load.now());
	}

	private void save(RateWindow window) {
		sql.updateSoon("save-rate-window", sql.parameters().queue(queue).with("window", window.stored()));
	}

	private record Load(int running, String rateWindow, long now) {
	}

}
