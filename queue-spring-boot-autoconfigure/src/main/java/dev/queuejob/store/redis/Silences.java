package dev.queuejob.store.redis;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.dao.DataAccessException;

/**
 * Notices when Redis has not answered for a while. Lettuce hides an outage by holding
 * calls back, and doubles its wait between tries to reconnect. So live nodes may return
 * as long after this one as the outage lasted, and their leases deserve that much grace.
 */
final class Silences {

	private static final long SHORTEST = TimeUnit.SECONDS.toNanos(2);

	/** Lettuce's longest wait, and a little for the renewals. */
	private static final long LONGEST_GRACE = TimeUnit.SECONDS.toNanos(32);

	private volatile @Nullable Long unansweredSince;

	private volatile long graceEnds = System.nanoTime();

	/** Makes a call to Redis and notes how long its answer took. */
	<T> T watch(Supplier<T> call) {
		long began = System.nanoTime();
		try {
			T answer = call.get();
			answered(Objects.requireNonNullElse(unansweredSince, began));
			return answer;
		}
		catch (DataAccessException ex) {
			// An outage often ends in refusals, as while a restarted server loads its
			// data.
			unansweredSince = Objects.requireNonNullElse(unansweredSince, began);
			throw ex;
		}
	}

	private void answered(long askedAt) {
		long now = System.nanoTime();
		unansweredSince = null;
		if (now - askedAt >= SHORTEST) {
			graceEnds = now + Math.max(graceEnds - now, Math.min(now - askedAt, LONGEST_GRACE));
		}
	}

	/** Returns how long it is until leases may be judged. It is negative if they may. */
	Duration graceLeft() {
		return Duration.ofNanos(graceEnds - System.nanoTime());
	}

}
