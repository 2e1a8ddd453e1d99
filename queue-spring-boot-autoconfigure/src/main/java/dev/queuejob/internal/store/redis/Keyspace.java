package dev.queuejob.internal.store.redis;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

import dev.queuejob.internal.store.CompanionQueues;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Signals;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.dao.DataAccessException;
import org.springframework.util.ConcurrentLruCache;

/**
 * One namespace of a Redis, and the way to run scripts in it. An application's call is
 * {@linkplain #run run}, which waits for a Redis that is away. A worker's is only
 * {@linkplain #attempt attempted}, since it has other queues to serve and tries again by
 * itself.
 */
final class Keyspace implements AutoCloseable {

	private static final Logger logger = LoggerFactory.getLogger(Keyspace.class);

	/**
	 * ElastiCache Serverless takes 3,999 arguments a request, of which three name the
	 * command, the script and the number of keys.
	 */
	private static final int MOST_WORDS = 3996;

	/** Bounds a call that is refused while workers keep adding to the history. */
	private static final int MOST_TRIES_TO_MAKE_ROOM = 50;

	private static final int CACHED_CALLS = 1024;

	private final Client client;

	private final String namespace;

	private final ServerCheck verification;

	private final Signals signals;

	private final RetryingCalls calls;

	private final Shards shards;

	private final UsedQueues usedQueues = new UsedQueues(this, RedisConsumerRegistry.ALL);

	private final UsedQueues watchedQueues = new UsedQueues(this, RedisWatches.ALL_WATCHED);

	private final QueueUpgrade upgrade = new QueueUpgrade(this);

	private final ConcurrentLruCache<Call, List<byte[]>> keysOfCall = new ConcurrentLruCache<>(CACHED_CALLS,
			(call) -> call.script().keys().stream().map((part) -> key(call.queue(), part)).toList());

	private volatile boolean saidItWasFull;

	Keyspace(Client client, String namespace, boolean checksEviction) {
		this.client = client;
		this.namespace = namespace;
		this.verification = new ServerCheck(this, namespace, new EvictionCheck(client, checksEviction));
		this.calls = new RetryingCalls(client);
		this.shards = new Shards(client);
		this.signals = new Signals(RedisJobStore.BACKEND, this::publish);
	}

	Signals signals() {
		return signals;
	}

	Shards shards() {
		return shards;
	}

	/** Passes other nodes' wake-ups to the {@link #signals()} until it is closed. */
	Client.Listener listen(Runnable onSubscribed) {
		return client.listen(channel(), signals, onSubscribed);
	}

	private void publish(String message) {
		calls.publish(channel(), message.getBytes(StandardCharsets.UTF_8));
	}

	byte[] channel() {
		return (namespace + ":wakeups").getBytes(StandardCharsets.UTF_8);
	}

	/** A companion queue has its owner's hash tag, so one script can reach both. */
	byte[] key(String queue, String part) {
		String owner = CompanionQueues.ownerOf(queue);
		return (namespace + ":{" + owner + "}" + queue.substring(owner.length()) + ":" + part)
			.getBytes(StandardCharsets.UTF_8);
	}

	UsedQueues usedQueues() {
		return usedQueues;
	}

	UsedQueues watchedQueues() {
		return watchedQueues;
	}

	ServerCheck verification() {
		return verification;
	}

	/** Runs a script. If Redis is too full for it, finished jobs make room. */
	Reply run(Script script, String queue, Arguments arguments) {
		return run(script, queue, arguments, true);
	}

	/**
	 * Runs a script, and makes room for it if need be.
	 * @param waits whether to wait for a Redis that is away
	 */
	Reply run(Script script, String queue, Arguments arguments, boolean waits) {
		for (int tries = 1;; tries++) {
			try {
				return sendVerified(script, List.of(queue), arguments, waits);
			}
			catch (DataAccessException ex) {
				if (!RedisError.FULL.isCauseOf(ex) || tries == MOST_TRIES_TO_MAKE_ROOM
						|| !new HistoryTrimmer(this).makeRoomFor(queue)) {
					throw ex;
				}
				sayThatItWasFull();
			}
		}
	}

	private void sayThatItWasFull() {
		if (!saidItWasFull) {
			saidItWasFull = true;
			logger.warn("Redis is full, so succeeded and cancelled jobs are deleted early to make room for new ones. "
					+ "Raise its maxmemory, or lower queue.defaults.retention.max-jobs.");
		}
	}

	/** Runs a script that returns {@code withWakeups}, and sends those wake-ups. */
	Reply runAndWake(Script script, String queue, Arguments arguments) {
		return wake(queue, run(script, queue, arguments));
	}

	Reply attempt(Script script, String queue, Arguments arguments) {
		return sendVerified(script, List.of(queue), arguments, false);
	}

	Reply attemptAndWake(Script script, String queue, Arguments arguments) {
		return attemptAndWake(script, List.of(queue), arguments);
	}

	/** Attempts a script on a queue and its companions. Its wake-ups are the queue's. */
	Reply attemptAndWake(Script script, List<String> queues, Arguments arguments) {
		return wake(queues.get(0), sendVerified(script, queues, arguments, false));
	}

	/**
	 * Attempts a script that takes a {@linkplain Shards#forEachGroup group} of queues and
	 * returns an array for each.
	 */
	Reply attemptOnAll(Script script, List<String> group) {
		return sendVerified(script, group, new Arguments().number(group.size()), false);
	}

	/** Sends the wake-ups of a script that returned {@code withWakeups}. */
	Reply wake(String queue, Reply reply) {
		if (reply.flag(0)) {
			signals.send(Signal.ready(queue));
		}
		if (reply.flag(1)) {
			signals.send(Signal.changed(queue));
		}
		if (reply.has(3)) {
			watchedQueues.noteShortly(queue);
			signals.send(RedisWatches.signalOfEnds(queue));
		}
		return reply.skip(2);
	}

	private Reply sendVerified(Script script, List<String> queues, Arguments arguments, boolean waits) {
		if (!verification.isComplete()) {
			queues.forEach((queue) -> verification.require(queue, waits));
		}
		if (verification.mayHaveOlderQueues()) {
			upgrade.require(queues, waits);
		}
		return send(script, queues, arguments, waits);
	}

	/** Runs a script that is itself part of the verification or the upgrade. */
	Reply sendUnverified(Script script, String queue, Arguments arguments, boolean waits) {
		return send(script, List.of(queue), arguments, waits);
	}

	private Reply send(Script script, List<String> queues, Arguments arguments, boolean waits) {
		List<byte[]> words = new ArrayList<>();
		for (String queue : queues) {
			words.addAll(keysOfCall.get(new Call(script, queue)));
		}
		int keyCount = words.size();
		// Splitting such a call instead would store a batch in part.
		boolean packs = keyCount + arguments.values().size() > MOST_WORDS;
		words.addAll(packs ? List.of(arguments.packed()) : arguments.values());
		return calls.evaluate(packs ? script.packed() : script, keyCount, words.toArray(byte[][]::new), waits);
	}

	@Override
	public void close() {
		usedQueues.close();
		watchedQueues.close();
		signals.close();
	}

	private record Call(Script script, String queue) {
	}

}
