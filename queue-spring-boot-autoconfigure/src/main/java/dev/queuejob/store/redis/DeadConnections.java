package dev.queuejob.store.redis;

import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import org.springframework.dao.QueryTimeoutException;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Lettuce shares one connection and keeps it for as long as its socket looks open, which
 * behind a proxy or a firewall that swallows packets is for ever. This replaces one on
 * which calls have only timed out for a good while.
 */
final class DeadConnections {

	private static final long PATIENCE = TimeUnit.SECONDS.toNanos(10);

	private final RedisConnectionFactory connections;

	private volatile @Nullable Long doubtedSince;

	private long replacedAt = System.nanoTime();

	DeadConnections(RedisConnectionFactory connections) {
		this.connections = connections;
	}

	/** Makes a call to Redis. */
	<T> T watch(Supplier<T> call) {
		long began = System.nanoTime();
		try {
			T answer = call.get();
			doubtedSince = null;
			return answer;
		}
		catch (QueryTimeoutException ex) {
			if (connections instanceof LettuceConnectionFactory lettuce && isDead(began)) {
				lettuce.resetConnection();
			}
			throw ex;
		}
	}

	/**
	 * A call that began before the last replacement says nothing of the new connection.
	 */
	private synchronized boolean isDead(long unansweredFrom) {
		if (unansweredFrom - replacedAt < 0) {
			return false;
		}
		long since = Objects.requireNonNullElse(doubtedSince, unansweredFrom);
		if (System.nanoTime() - since < PATIENCE) {
			doubtedSince = since;
			return false;
		}
		doubtedSince = null;
		replacedAt = System.nanoTime();
		return true;
	}

}
