package dev.queuejob.internal.store.redis;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

import dev.queuejob.internal.store.DueLookahead;
import dev.queuejob.internal.store.PollResult;
import dev.queuejob.internal.store.PollResultBuilder;
import dev.queuejob.internal.support.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a worker's queues at once, and then moves on a batch of what is overdue in
 * each. A queue whose master in a cluster is away is left out.
 */
final class QueuePoll {

	private static final Script POLL = new Script("poll");

	private static final Script PROMOTE = new Script("promote");

	private static final Script LOOKAHEAD = new Script("tenants/lookahead");

	private static final Script EXPIRE = new Script("expire");

	private static final Script RECOVER = new Script("recover");

	/** A client library that answers this late may have sat out an outage. */
	private static final long LATE = TimeUnit.SECONDS.toNanos(2);

	private final Keyspace keyspace;

	private final Map<String, DueLookahead<String>> lookaheads = new ConcurrentHashMap<>();

	private final Set<String> leftOut = ConcurrentHashMap.newKeySet();

	QueuePoll(Keyspace keyspace) {
		this.keyspace = keyspace;
	}

	/** Makes all of a queue's due jobs ready. */
	static void promoteAll(Keyspace keyspace, String queue) {
		boolean more = true;
		while (more) {
			more = keyspace.run(PROMOTE, queue, new Arguments()).number(0) == Limits.MAX_BATCH;
		}
	}

	Map<String, PollResult> take(List<String> queues, boolean judgeLeases) {
		Map<String, PollResult> results = new HashMap<>();
		Shards shards = keyspace.shards();
		shards.forEachGroup(queues,
				(group) -> results.putAll(shards.unlessAway(() -> look(group, judgeLeases), () -> leaveOut(group))));
		return results;
	}

	private Map<String, PollResult> leaveOut(List<String> group) {
		leftOut.addAll(group);
		return Map.of();
	}

	/**
	 * The look that ends an outage judges no leases, since the worker has yet to learn of
	 * that end and to give the other nodes time to renew.
	 */
	private Map<String, PollResult> look(List<String> group, boolean judgeLeases) {
		long began = System.nanoTime();
		Reply replies = keyspace.attemptOnAll(POLL, group);
		boolean prompt = System.nanoTime() - began < LATE;
		Map<String, PollResult> results = new HashMap<>();
		for (int i = 0; i < group.size(); i++) {
			String queue = group.get(i);
			boolean isBack = leftOut.remove(queue);
			results.put(queue, act(queue, replies.array(i), judgeLeases && prompt && !isBack));
		}
		return results;
	}

	private PollResult act(String queue, Reply seen, boolean judgeLeases) {
		PollResultBuilder result = new PollResultBuilder();
		long expired = 0;
		if (result.hasCome(seen.numberIfAny(5))) {
			expired = keyspace.attemptAndWake(EXPIRE, queue, new Arguments()).number(0);
			result.pollAgainIf(true);
		}
		long promoted = 0;
		if (result.hasCome(seen.numberIfAny(3))) {
			promoted = keyspace.attempt(PROMOTE, queue, new Arguments()).number(0);
			result.madeReady(true);
		}
		lookaheads.computeIfAbsent(queue, (name) -> new DueLookahead<>())
			.follow(promoted, (after, passedOver) -> promoteAhead(queue, after, passedOver));
		if (judgeLeases && result.hasCome(seen.numberIfAny(4))) {
			keyspace.attemptAndWake(RECOVER, queue, new Arguments());
			result.madeReady(true);
		}
		return result.build(seen.flag(0), seen.flag(1), seen.flag(2),
				seen.has(6) ? Integer.valueOf((int) seen.number(6)) : null, (int) expired);
	}

	private DueLookahead.Step<String> promoteAhead(String queue, @Nullable String after, Set<String> passedOver) {
		Arguments arguments = new Arguments().text(after);
		passedOver.forEach(arguments::text);
		Reply reply = keyspace.attempt(LOOKAHEAD, queue, arguments);
		return new DueLookahead.Step<>(reply.array(0).texts(), reply.text(1));
	}

}
