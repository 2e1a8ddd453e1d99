package dev.queuejob.internal.store;

import java.time.Duration;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * What one claim got.
 *
 * @param deliveries the jobs, in running order
 * @param moreIn how soon another claim may get more without a wake-up: zero if this one
 * was full, the wait for a rate limit, or {@code null} if there is no reason to ask again
 * @param againIn how soon to claim again at the latest, as when a tenant's rate limit may
 * allow more. Unlike {@code moreIn}, it puts off no claim that a wake-up asks for.
 */
public record Claim(List<Delivery> deliveries, @Nullable Duration moreIn, @Nullable Duration againIn) {

	/** Nothing, and no reason to ask again. */
	public static final Claim EMPTY = new Claim(List.of(), null);

	public Claim(List<Delivery> deliveries, @Nullable Duration moreIn) {
		this(deliveries, moreIn, null);
	}

	/** Returns a claim that expects more at once if it reached either bound. */
	public static Claim of(List<Delivery> deliveries, int maxJobs, int maxBytes) {
		long bytes = 0;
		for (Delivery delivery : deliveries) {
			bytes += delivery.payload().length;
		}
		return new Claim(deliveries, (deliveries.size() >= maxJobs || bytes >= maxBytes) ? Duration.ZERO : null);
	}

}
