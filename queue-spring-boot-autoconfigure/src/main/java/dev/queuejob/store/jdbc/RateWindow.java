package dev.queuejob.store.jdbc;

import java.time.Duration;
import java.util.TreeMap;
import java.util.stream.Collectors;

import dev.queuejob.store.RateLimit;
import dev.queuejob.support.Micros;

import org.springframework.util.StringUtils;

/**
 * The permits of a rate limit that are in use, by the time they come back. Those times
 * are rounded up to a fiftieth of the period, which keeps the stored text short and can
 * only make the limit stricter.
 */
final class RateWindow {

	private static final int SLOTS = 50;

	private final RateLimit limit;

	private final long now;

	private final TreeMap<Long, Integer> inUse = new TreeMap<>();

	/**
	 * Reads a window.
	 * @param stored what {@link #stored()} returned, or an empty string
	 * @param now microseconds since the epoch
	 */
	RateWindow(RateLimit limit, String stored, long now) {
		this.limit = limit;
		this.now = now;
		for (String entry : StringUtils.tokenizeToStringArray(stored, " ")) {
			int colon = entry.indexOf(':');
			// The period may have been longer when the permits were taken.
			long back = Math.min(Long.parseLong(entry, 0, colon, 10), backAt());
			if (back > now) {
				inUse.merge(back, Integer.parseInt(entry, colon + 1, entry.length(), 10), Integer::sum);
			}
		}
	}

	int available() {
		return Math.max(0, limit.permits() - inUse.values().stream().mapToInt(Integer::intValue).sum());
	}

	void take(int permits) {
		inUse.merge(backAt(), permits, Integer::sum);
	}

	/** Returns how long it is until a permit is, or may be, available. */
	Duration untilAvailable() {
		return (available() > 0) ? Duration.ZERO : Micros.duration(inUse.firstKey() - now);
	}

	String stored() {
		return inUse.entrySet()
			.stream()
			.map((entry) -> entry.getKey() + ":" + entry.getValue())
			.collect(Collectors.joining(" "));
	}

	/**
	 * One slot more than rounding needs covers the time between a claim and the start.
	 */
	private long backAt() {
		long period = Micros.of(limit.period());
		long slot = period / SLOTS;
		return ((now + period) / slot + 2) * slot;
	}

}
