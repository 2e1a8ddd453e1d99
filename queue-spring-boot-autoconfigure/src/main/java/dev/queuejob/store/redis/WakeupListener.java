package dev.queuejob.store.redis;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

import dev.queuejob.store.Signals;
import dev.queuejob.support.Loop;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.data.redis.connection.Message;
import org.springframework.data.redis.connection.MessageListener;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.SubscriptionListener;

/**
 * Hears other nodes' wake-ups on a connection of its own. Subscribing and unsubscribing
 * can wait for as long as Redis is away, so no caller's thread does either.
 */
final class WakeupListener implements MessageListener, SubscriptionListener, AutoCloseable {

	private static final Logger logger = LoggerFactory.getLogger(WakeupListener.class);

	private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

	private static final Duration PATIENCE = Duration.ofMillis(200);

	private final RedisConnectionFactory connections;

	private final byte[] channel;

	private final Signals signals;

	private final Runnable onSubscribed;

	private final Loop loop = new Loop("queue-listener-redis", "listen for wake-ups from Redis", this::step);

	private final AtomicReference<@Nullable RedisConnection> current = new AtomicReference<>();

	private volatile boolean closed;

	/**
	 * Starts to listen.
	 * @param onSubscribed called at each subscription, before which wake-ups were missed
	 */
	WakeupListener(RedisConnectionFactory connections, byte[] channel, Signals signals, Runnable onSubscribed) {
		this.connections = connections;
		this.channel = channel;
		this.signals = signals;
		this.onSubscribed = onSubscribed;
		loop.start();
	}

	/**
	 * Lettuce returns once it has subscribed, and subscribes again by itself after an
	 * outage. Jedis stays in the call until its connection ends.
	 */
	private Duration step() {
		RedisConnection connection = current.get();
		if (connection == null || !connection.isSubscribed()) {
			hangUp();
			connection = connections.getConnection();
			current.set(connection);
			try {
				if (!closed) {
					connection.subscribe(this, channel);
				}
			}
			finally {
				if (closed) {
					hangUp();
				}
			}
		}
		return CHECK_INTERVAL;
	}

	@Override
	public void onMessage(Message message, byte @Nullable [] pattern) {
		signals.receive(new String(message.getBody(), StandardCharsets.UTF_8));
	}

	@Override
	public void onChannelSubscribed(byte[] channel, long count) {
		onSubscribed.run();
	}

	private void hangUp() {
		try (RedisConnection connection = current.getAndSet(null)) {
			if (connection != null && connection.getSubscription() != null) {
				connection.getSubscription().close();
			}
		}
		catch (RuntimeException ex) {
			logger.debug("Could not stop listening", ex);
		}
	}

	@Override
	public void close() {
		closed = true;
		CompletableFuture<Void> hungUp = CompletableFuture.runAsync(this::hangUp, (task) -> {
			Thread thread = new Thread(task, "queue-listener-redis-closing");
			thread.setDaemon(true);
			thread.start();
		});
		hungUp.completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS).join();
		loop.stop(PATIENCE);
	}

}
