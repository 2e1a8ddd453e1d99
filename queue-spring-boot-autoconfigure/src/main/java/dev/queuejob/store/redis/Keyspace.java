package dev.queuejob.store.redis;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

import dev.queuejob.store.Batches;
import dev.queuejob.store.Signal;
import dev.queuejob.store.Signals;
import dev.queuejob.support.Loop;
import dev.queuejob.support.QueueSetupException;
import dev.queuejob.support.Text;
import org.jspecify.annotations.Nullable;

import org.springframework.context.Lifecycle;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.ReturnType;

/**
 * One namespace of a Redis, and the way to run scripts in it. Connections come straight
 * from the factory, so that none is caught up in the application's own MULTI.
 */
final class Keyspace implements AutoCloseable {

	/** The stored format that this code reads and writes. There is no older one. */
	private static final String FORMAT = "1";

	private static final Script STORED_FORMAT = new Script("format");

	private static final Duration LONGEST_SLOT_MOVE = Duration.ofSeconds(10);

	private static final Duration WHILE_SLOT_MOVES = Duration.ofMillis(20);

	private final RedisConnectionFactory connections;

	private final String namespace;

	private final ServerSettings settings;

	private final Signals signals;

	private final Silences silences = new Silences();

	private final DeadConnections deadConnections;

	private volatile boolean crossedSlots;

	private volatile boolean formatChecked;

	Keyspace(RedisConnectionFactory connections, String namespace, ServerSettings settings) {
		this.connections = connections;
		this.deadConnections = new DeadConnections(connections);
		this.namespace = namespace;
		this.settings = settings;
		this.signals = new Signals(RedisJobStore.BACKEND, this::publish);
	}

	Signals signals() {
		return signals;
	}

	Silences silences() {
		return silences;
	}

	/** Passes other nodes' wake-ups to the {@link #signals()} until it is closed. */
	WakeupListener listen(Runnable onSubscribed) {
		return new WakeupListener(connections, channel(), signals, onSubscribed);
	}

	private void publish(String message) {
		try (RedisConnection connection = connections.getConnection()) {
			connection.publish(channel(), message.getBytes(StandardCharsets.UTF_8));
		}
		catch (RuntimeException ex) {
			// Spring stops the connections before it closes us. Polling finds those jobs.
			if (!(connections instanceof Lifecycle lifecycle) || lifecycle.isRunning()) {
				throw ex;
			}
		}
	}

	private byte[] channel() {
		return (namespace + ":wakeups").getBytes(StandardCharsets.UTF_8);
	}

	/**
	 * Refuses a Redis that may evict jobs or that holds them in a newer format. Once one
	 * has passed, this costs nothing.
	 * @throws QueueSetupException with the fix
	 */
	void verify() {
		settings.requireNoEviction();
		if (formatChecked) {
			return;
		}
		String stored = send(STORED_FORMAT, List.of(Roster.ALL), new Arguments().text(FORMAT)).text(0);
		if (!stored.equals(FORMAT)) {
			throw new QueueSetupException(
					"The Redis keys " + namespace + ":* have format " + Text.line(stored, 20)
							+ ", and this version of Queue knows format " + FORMAT + " at most.",
					"Upgrade queue-spring-boot-starter in this application.");
		}
		formatChecked = true;
	}

	void ping() {
		verify();
		try (RedisConnection connection = connections.getConnection()) {
			deadConnections.watch(() -> Objects.requireNonNull(connection.ping()));
		}
	}

	Reply run(Script script, String queue, Arguments arguments) {
		return run(script, List.of(queue), arguments);
	}

	/** Runs a script that returns {@code withWakeups}, and sends those wake-ups. */
	Reply runAndWake(Script script, String queue, Arguments arguments) {
		Reply reply = run(script, queue, arguments);
		if (reply.flag(0)) {
			signals.send(Signal.ready(queue));
		}
		if (reply.flag(1)) {
			signals.send(Signal.changed(queue));
		}
		return reply.skip(2);
	}

	/**
	 * Runs a script that takes a number of queues and returns an array for each. That is
	 * one call, unless the queues may be on different servers.
	 */
	List<Reply> runForEach(Script script, List<String> queues) {
		List<Reply> replies = new ArrayList<>();
		for (List<String> batch : isSharded() ? queues.stream().map(List::of).toList() : Batches.of(queues)) {
			try {
				Reply reply = run(script, batch, new Arguments().number(batch.size()));
				IntStream.range(0, batch.size()).mapToObj(reply::array).forEach(replies::add);
			}
			catch (DataAccessException ex) {
				// A proxy can hide a cluster from the client.
				if (batch.size() == 1 || !Refusal.ACROSS_SLOTS.isCauseOf(ex)) {
					throw ex;
				}
				crossedSlots = true;
				return runForEach(script, queues);
			}
		}
		return replies;
	}

	private boolean isSharded() {
		try (RedisConnection connection = connections.getConnection()) {
			return crossedSlots || connection instanceof RedisClusterConnection;
		}
	}

	private Reply run(Script script, List<String> queues, Arguments arguments) {
		verify();
		return send(script, queues, arguments);
	}

	private Reply send(Script script, List<String> queues, Arguments arguments) {
		List<byte[]> words = new ArrayList<>();
		for (String queue : queues) {
			for (String key : script.keys()) {
				words.add((namespace + ":{" + queue + "}:" + key).getBytes(StandardCharsets.UTF_8));
			}
		}
		int keyCount = words.size();
		words.addAll(arguments.values());
		long began = System.nanoTime();
		while (true) {
			try {
				return silences.watch(() -> new Reply(deadConnections
					.watch(() -> Objects.requireNonNull(evaluate(script, keyCount, words.toArray(byte[][]::new))))));
			}
			catch (DataAccessException ex) {
				if (!Refusal.SLOT_MOVING.isCauseOf(ex) || System.nanoTime() - began > LONGEST_SLOT_MOVE.toNanos()) {
					throw ex;
				}
				Loop.pause(WHILE_SLOT_MOVES.toNanos());
			}
		}
	}

	private @Nullable List<?> evaluate(Script script, int keyCount, byte[][] words) {
		try (RedisConnection connection = connections.getConnection()) {
			try {
				return connection.scriptingCommands().evalSha(script.sha(), ReturnType.MULTI, keyCount, words);
			}
			catch (DataAccessException ex) {
				if (!Refusal.UNKNOWN_SCRIPT.isCauseOf(ex)) {
					throw ex;
				}
				return connection.scriptingCommands().eval(script.source(), ReturnType.MULTI, keyCount, words);
			}
		}
	}

	@Override
	public void close() {
		signals.close();
	}

}
