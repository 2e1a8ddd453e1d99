package dev.queuejob.internal.worker;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.PollResult;

/**
 * Polls the store, and acts on what it sees. It polls all queues at intervals, and single
 * ones when their jobs fall due or a wake-up asks for it. Runs on the dispatcher's
 * thread.
 */
final class QueuePoller {

	/** However many wake-ups ask for one, polls are this far apart. */
	private static final long GAP = TimeUnit.MILLISECONDS.toNanos(4);

	/** An answer that comes this long after it was wanted counts as an outage. */
	private static final long LATE = TimeUnit.SECONDS.toNanos(2);

	/** A poll that takes this long must leave most of the time to claims. */
	private static final long SLOW = TimeUnit.MILLISECONDS.toNanos(200);

	/** It leads to a claim, whose failure is logged and shows in the node's health. */
	private static final PollResult UNKNOWN = new PollResult(true, false, false, Duration.ofSeconds(1));

	private final JobFeed feed;

	private final PendingWakeups wakeups;

	private final List<QueueRunner> queueRunners;

	private final Heartbeat heartbeat;

	private final PollInterval pollInterval;

	private final NanoClock clock;

	private final LeaseGrace grace;

	private long allowedAt;

	/** When the next poll of any queue is due. */
	private long dueAt;

	private long allDueAt;

	private final Map<String, Long> dueAtOfQueue = new HashMap<>();

	/** The queues that the store has left out, as a cluster does when a part is away. */
	private final Map<String, Long> missingSince = new HashMap<>();

	private long wantedAt;

	private boolean unfinished;

	private boolean wasLate;

	QueuePoller(JobFeed feed, PendingWakeups wakeups, List<QueueRunner> queueRunners, Heartbeat heartbeat,
			Duration pollInterval, NanoClock clock) {
		this.feed = feed;
		this.wakeups = wakeups;
		this.queueRunners = queueRunners;
		this.heartbeat = heartbeat;
		this.pollInterval = new PollInterval(pollInterval, feed.missesOtherNodes());
		this.clock = clock;
		this.allowedAt = clock.now();
		this.dueAt = allowedAt;
		this.allDueAt = allowedAt;
		this.grace = new LeaseGrace(allowedAt);
	}

	long nanosUntilDue() {
		long now = clock.now();
		return Math.max(allowedAt - now, (wakeups.isPollWanted() || unfinished) ? 0 : dueAt - now);
	}

	void poll() {
		long began = clock.now();
		if (!unfinished) {
			wantedAt = began + Math.min(0, Math.max(allowedAt - began, dueAt - began));
		}
		// A store can answer polls and yet refuse renewals.
		boolean inOutage = unfinished || heartbeat.loop().failure() != null || isNewlyLate(began);
		boolean all = unfinished || allDueAt - began <= 0;
		unfinished = true;
		Set<String> queues = queuesToPoll(all, began);
		boolean judgeLeases = !inOutage && grace.left(began) == 0;
		Map<String, PollResult> results = all ? feed.poll(judgeLeases) : feed.poll(queues, judgeLeases);
		unfinished = false;
		long now = clock.now();
		if (inOutage || isNewlyLate(now)) {
			grace.outageEnded(wantedAt, now);
		}
		wasLate = now - wantedAt > LATE;
		if (all) {
			allDueAt = now
					+ pollInterval.after(began, now, queueRunners.stream().mapToLong(QueueRunner::finished).sum());
		}
		for (QueueRunner runner : queueRunners) {
			if (queues.contains(runner.queue()) || results.containsKey(runner.queue())) {
				act(resultOf(runner, results, now), runner, now);
			}
		}
		allowedAt = now + ((now - began > SLOW) ? Math.min(3 * (now - began), 15 * SLOW) : GAP);
		if (grace.left(began) > 0) {
			allDueAt = now + Math.min(grace.left(now), allDueAt - now);
		}
		dueAt = now + dueAtOfQueue.values().stream().mapToLong((at) -> at - now).reduce(allDueAt - now, Math::min);
	}

	private Set<String> queuesToPoll(boolean all, long now) {
		Set<String> queues = new HashSet<>();
		for (QueueRunner runner : queueRunners) {
			Long queueDueAt = dueAtOfQueue.get(runner.queue());
			if (wakeups.takeChange(runner.queue()) || all || (queueDueAt != null && now - queueDueAt >= 0)) {
				queues.add(runner.queue());
			}
		}
		return queues;
	}

	/** A store that is always slow must still have its leases judged. */
	private boolean isNewlyLate(long now) {
		return now - wantedAt > LATE && !wasLate;
	}

	private PollResult resultOf(QueueRunner runner, Map<String, PollResult> results, long now) {
		String queue = runner.queue();
		PollResult result = results.get(queue);
		if (result == null) {
			missingSince.putIfAbsent(queue, wantedAt);
			return UNKNOWN;
		}
		Long since = missingSince.remove(queue);
		if (since != null) {
			grace.outageEnded(since, now);
		}
		runner.polled(result);
		return result;
	}

	private void act(PollResult result, QueueRunner runner, long now) {
		Duration nextChange = result.nextChange();
		if (nextChange != null) {
			dueAtOfQueue.put(runner.queue(), now + nextChange.toNanos());
		}
		else {
			dueAtOfQueue.remove(runner.queue());
		}
		if (result.paused()) {
			runner.handBackAll();
		}
		else if (result.ready()) {
			wakeups.mayHaveJobs(runner.queue()).set(true);
		}
		if (result.stopRequested()) {
			heartbeat.renewSoon(runner.queue());
		}
	}

}
