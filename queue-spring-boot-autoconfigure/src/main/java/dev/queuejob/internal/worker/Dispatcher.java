package dev.queuejob.internal.worker;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;

import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.Claim;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.support.Outage;
import org.jspecify.annotations.Nullable;

/**
 * Claims jobs for the queue runners that want them. It asks a queue only when a wake-up,
 * a poll or the last claim says that there may be something.
 */
final class Dispatcher {

	private static final Duration HAND_BACK_TIMEOUT = Duration.ofSeconds(5);

	/**
	 * The jobs of one round of claims, and the least that a queue gets of them. With many
	 * backlogs, full claims would make every queue wait long for its turn.
	 */
	private static final int ROUND = 8 * Limits.MAX_BATCH;

	private static final int LEAST_SHARE = 200;

	private final JobFeed feed;

	private final PendingWakeups wakeups;

	private final QueuePoller poller;

	private final PoisonJobGuard poisonJobGuard;

	private final OutcomeWriter outcomeWriter;

	private final NanoClock clock;

	private final List<QueueClaimer> claimers;

	Dispatcher(JobFeed feed, PendingWakeups wakeups, QueuePoller poller, List<QueueRunner> queueRunners,
			PoisonJobGuard poisonJobGuard, OutcomeWriter outcomeWriter, NanoClock clock) {
		this.feed = feed;
		this.wakeups = wakeups;
		this.poller = poller;
		this.poisonJobGuard = poisonJobGuard;
		this.outcomeWriter = outcomeWriter;
		this.clock = clock;
		this.claimers = queueRunners.stream().map(QueueClaimer::new).toList();
	}

	/** Gives each queue one turn, and returns how long there is nothing to do. */
	Duration step() {
		long rest = Long.MAX_VALUE;
		int backlogs = 0;
		for (QueueClaimer claimer : claimers) {
			backlogs += claimer.backlogged ? 1 : 0;
		}
		int share = Math.min(feed.largestClaim(), Math.max(LEAST_SHARE, ROUND / Math.max(1, backlogs)));
		for (QueueClaimer claimer : claimers) {
			if (poller.nanosUntilDue() <= 0) {
				poller.poll();
			}
			rest = Math.min(rest, claimer.serve(share));
		}
		return Duration.ofNanos(Math.max(0, Math.min(rest, poller.nanosUntilDue())));
	}

	/** Returns why claims from some queue are failing, if they are. */
	@Nullable Throwable failure() {
		return claimers.stream()
			.map((claimer) -> claimer.outage.cause())
			.filter(Objects::nonNull)
			.findFirst()
			.orElse(null);
	}

	/** The claims for one queue runner. */
	private final class QueueClaimer {

		private final QueueRunner runner;

		private final AtomicBoolean mayHaveJobs;

		private final Outage outage;

		private long notBefore = clock.now();

		private boolean backlogged;

		/** When another claim is worthwhile without a wake-up. */
		private @Nullable Long againAt;

		/**
		 * The last claim's jobs until the queue runner has them, which a full heap can
		 * delay.
		 */
		private List<Delivery> claimed = List.of();

		private List<ClaimedJob> arriving = List.of();

		QueueClaimer(QueueRunner runner) {
			this.runner = runner;
			this.mayHaveJobs = wakeups.mayHaveJobs(runner.queue());
			this.outage = new Outage("claim jobs of queue '" + runner.queue() + "'");
		}

		/**
		 * Claims once if that is worthwhile, and returns the nanoseconds until its next
		 * turn.
		 */
		long serve(int share) {
			admitClaimed();
			if (backlogged) {
				runner.waitedSince(notBefore);
			}
			long now = clock.now();
			long rest = runner.handBackStale(now) ? QueueRunner.PATIENCE.toNanos() / 4 : Long.MAX_VALUE;
			rest = Math.min(rest, untilAgain(now));
			int demand = (mayHaveJobs.get() && !outcomeWriter.isBehind()) ? runner.demand(now) : 0;
			if (demand == 0) {
				// A queue runner that wants nothing is not failing, and its next claim
				// may be far
				// off.
				outage.over();
				return rest;
			}
			if (notBefore - now > 0) {
				return Math.min(rest, notBefore - now);
			}
			// Cleared first, so that a wake-up during the claim is not lost.
			mayHaveJobs.set(false);
			Claim claim = claim(Math.min(demand, share));
			claimed = claim.deliveries();
			backlogged = Duration.ZERO.equals(claim.moreIn());
			againAt = (claim.againIn() != null) ? Long.valueOf(clock.now() + claim.againIn().toNanos()) : null;
			if (claim.moreIn() != null) {
				mayHaveJobs.set(true);
				notBefore = clock.now() + claim.moreIn().toNanos();
			}
			if (!claim.deliveries().isEmpty()) {
				runner.waitedSince(now);
				admitClaimed();
			}
			return 0;
		}

		/** Wakes the queue once that time has come. */
		private long untilAgain(long now) {
			if (againAt != null && againAt - now <= 0) {
				againAt = null;
				mayHaveJobs.set(true);
			}
			return (againAt != null) ? againAt - now : Long.MAX_VALUE;
		}

		/**
		 * A failure delays this queue alone. The poll finds out whether the store is
		 * gone.
		 */
		private Claim claim(int demand) {
			try {
				Claim claim = feed.claim(runner.queue(), demand, Batches.MAX_BYTES);
				outage.over();
				return claim;
			}
			catch (RuntimeException ex) {
				wakeups.changed(runner.queue());
				return new Claim(List.of(), outage.failed(ex));
			}
		}

		/** Can be repeated after it has failed at any point. */
		private void admitClaimed() {
			if (!claimed.isEmpty()) {
				arriving = ClaimedJob.of(claimed, clock.now());
				claimed = List.of();
			}
			if (!arriving.isEmpty()) {
				outcomeWriter.expect(arriving.stream().filter((job) -> !job.isConcluded()).toList());
				runner.add(arriving, turnAwaySuspects());
				arriving = List.of();
			}
			runner.startThreads();
		}

		/** Returns whether any of the arriving jobs has lost a worker before. */
		private boolean turnAwaySuspects() {
			if (arriving.stream().noneMatch(PoisonJobGuard::isSuspect)) {
				return false;
			}
			int vacancies = runner.vacancies();
			for (ClaimedJob job : arriving) {
				Transition refusal = job.isConcluded() ? job.transition() : poisonJobGuard.turnAway(job, vacancies > 0);
				if (refusal != null) {
					outcomeWriter.add(job, refusal);
				}
				else {
					vacancies--;
				}
			}
			// If a suspect kills this JVM, the others must be out of its hands by then.
			outcomeWriter.awaitWritten(HAND_BACK_TIMEOUT);
			return true;
		}

	}

}
