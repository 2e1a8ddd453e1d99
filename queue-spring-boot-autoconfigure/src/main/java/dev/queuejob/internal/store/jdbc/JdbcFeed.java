package dev.queuejob.internal.store.jdbc;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;

import dev.queuejob.JobState;
import dev.queuejob.internal.store.Claim;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.DueLookahead;
import dev.queuejob.internal.store.PollResult;
import dev.queuejob.internal.store.RateLimitedFeed;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.TenantRotation;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.internal.store.Wakeups;
import dev.queuejob.internal.support.Limits;

/** A worker's line to the job table. All of it runs on the reserved connections. */
final class JdbcFeed implements RateLimitedFeed {

	/** A busy queue has thousands of running jobs, and may be polled all the time. */
	private static final Duration BETWEEN_READS_OF_RUNNING = Duration.ofMillis(200);

	private final Database database;

	private final Signals signals;

	private final OrderKeyScheduler orderKeys;

	private final Wakeups wakeups;

	private final Function<String, TenantRotation> rotations;

	private final Map<String, Subscription> subscriptions;

	private final Map<String, ClaimCursor> cursors = new ConcurrentHashMap<>();

	private final Map<String, DueLookahead<DueRows.Place>> lookaheads = new ConcurrentHashMap<>();

	private final Set<String> turnsToPass = ConcurrentHashMap.newKeySet();

	private final Map<String, Long> readRunningAt = new ConcurrentHashMap<>();

	JdbcFeed(Database database, Signals signals, OrderKeyScheduler orderKeys,
			Function<String, TenantRotation> rotations, List<Subscription> subscriptions, Wakeups wakeups) {
		this.rotations = rotations;
		this.database = database;
		this.signals = signals;
		this.orderKeys = orderKeys;
		this.wakeups = wakeups;
		this.subscriptions = subscriptions.stream().collect(Collectors.toMap(Subscription::queue, Function.identity()));
		signals.add(wakeups);
	}

	@Override
	public Map<String, PollResult> poll(boolean judgeLeases) {
		return poll(subscriptions.keySet(), judgeLeases, Duration.ZERO);
	}

	@Override
	public Map<String, PollResult> poll(Set<String> queues, boolean judgeLeases) {
		long now = System.nanoTime();
		long wait = queues.stream().mapToLong((queue) -> readRunningAt.getOrDefault(queue, now) - now).min().orElse(0);
		return poll(queues, judgeLeases, Duration.ofNanos(Math.max(0, wait)));
	}

	private Map<String, PollResult> poll(Set<String> queues, boolean judgeLeases, Duration readRunningIn) {
		if (readRunningIn.isZero()) {
			Long next = System.nanoTime() + BETWEEN_READS_OF_RUNNING.toNanos();
			queues.forEach((queue) -> readRunningAt.put(queue, next));
		}
		return new QueuePoll(database, signals, orderKeys, lookaheads, judgeLeases, readRunningIn).of(queues);
	}

	@Override
	public Claim claim(String queue, int maxJobs, int maxBytes) {
		if (turnsToPass.remove(queue) && orderKeys.pass(queue)) {
			wakeups.changed(queue);
		}
		return database.onOwn((sql) -> new Claims(sql, subscription(queue), cursor(queue), rotations.apply(queue))
			.claim(maxJobs, maxBytes));
	}

	/** On PostgreSQL a claim is one statement, whose commit is a large part of it. */
	@Override
	public int largestClaim() {
		return ((database.dialect() == Dialect.POSTGRESQL) ? 2 : 1) * Limits.MAX_BATCH;
	}

	@Override
	public boolean missesOtherNodes() {
		return !signals.reachOtherNodes();
	}

	@Override
	public void reportStarts(String queue, List<Start> starts) {
		database.onOwn((sql) -> new ClusterLimits(sql, subscription(queue)).reportStarts(starts));
	}

	@Override
	public List<LeaseStatus> renew(List<Delivery> deliveries) {
		return database.onOwn((sql) -> new Leases(sql).renew(deliveries, (queue) -> subscription(queue).lease()));
	}

	@Override
	public List<SettleResult> settle(List<Settlement> settlements) {
		Set<String> passedTurns = new HashSet<>();
		List<SettleResult> answers = database
			.onOwn((sql) -> new TransitionWriter(sql, signals).settle(settlements, passedTurns::add));
		Set<Signal> news = new HashSet<>();
		for (int i = 0; i < settlements.size(); i++) {
			Settlement settlement = settlements.get(i);
			String queue = settlement.delivery().queue();
			Transition transition = settlement.transition();
			if (transition.runsAgain()) {
				news.add(new Signal(queue, transition.state() == JobState.READY));
				rotations.apply(queue).settled(settlement);
			}
			if (transition.endEvent() != null) {
				news.add(Signal.of(transition.endEvent()));
			}
			boolean passedTurn = passedTurns.contains(settlement.delivery().id());
			if (passedTurn) {
				news.add(Signal.ready(queue));
			}
			if (answers.get(i) != SettleResult.LOCKED) {
				letGo(settlement.delivery(), passedTurn);
			}
		}
		news.forEach(signals::send);
		return answers;
	}

	/**
	 * Follows up a job that no longer runs, since it may have held a turn or a permit.
	 * @param passedTurn whether the next job of its order key has been made ready
	 */
	void letGo(Delivery delivery, boolean passedTurn) {
		Subscription subscription = subscriptions.get(delivery.queue());
		Receipt receipt = Receipt.of(delivery);
		if (receipt.isLastToEnd()) {
			cursor(delivery.queue()).spent(receipt.claim());
		}
		boolean ordered = receipt.ordered() && !passedTurn;
		if (subscription != null && (ordered || subscription.limitsRunningJobs())) {
			if (ordered) {
				turnsToPass.add(delivery.queue());
			}
			wakeups.ready(delivery.queue());
		}
	}

	private ClaimCursor cursor(String queue) {
		return cursors.computeIfAbsent(queue, (name) -> new ClaimCursor());
	}

	private Subscription subscription(String queue) {
		return Objects.requireNonNull(subscriptions.get(queue));
	}

	@Override
	public void close() {
		signals.remove(wakeups);
	}

}
