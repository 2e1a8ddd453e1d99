package dev.queuejob.internal.worker;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

import dev.queuejob.JobDeadEvent;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.support.Loop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes outcomes to the store. Each write takes whatever finished during the previous
 * one, and is repeated until it succeeds. The progress of running jobs goes with it.
 */
final class OutcomeWriter {

	private static final Logger logger = LoggerFactory.getLogger(OutcomeWriter.class);

	private static final Duration UPKEEP_INTERVAL = Duration.ofMillis(250);

	/**
	 * The others of a job that ends this soon after its claim are likely to end too. One
	 * write for all of them also lets one claim replace them under a limit.
	 */
	private static final long GATHER_NANOS = TimeUnit.MICROSECONDS.toNanos(500);

	private static final int MAX_BACKLOG = 4 * Limits.MAX_BATCH;

	private static final long MAX_BACKLOG_BYTES = 2L * Batches.MAX_BYTES;

	private final ProgressWriter progress;

	private final JobFeed feed;

	private final ClaimedJobs claimedJobs;

	private final Map<String, RunListener> listeners;

	private final Consumer<List<JobDeadEvent>> onDead;

	private final Runnable onCaughtUp;

	private final NanoClock clock;

	private final Loop loop;

	private final RateLimitReporter starts;

	private final JobList backlog = new JobList();

	private final JobList locked = new JobList();

	private long written;

	private long upkeepDueAt;

	OutcomeWriter(JobStore store, JobFeed feed, List<Subscription> subscriptions, ClaimedJobs claimedJobs,
			Map<String, RunListener> listeners, Consumer<List<JobDeadEvent>> onDead, Runnable onCaughtUp,
			NanoClock clock) {
		this.progress = new ProgressWriter(store);
		this.starts = new RateLimitReporter(feed, subscriptions);
		this.feed = feed;
		this.claimedJobs = claimedJobs;
		this.listeners = listeners;
		this.onDead = onDead;
		this.onCaughtUp = onCaughtUp;
		this.clock = clock;
		this.upkeepDueAt = clock.now();
		this.loop = new Loop("queue-outcome-writer-" + store.backend(), "save job results to " + store.backend(),
				() -> step(true));
	}

	Loop loop() {
		return loop;
	}

	RunListener listenerOf(String queue) {
		return Objects.requireNonNull(listeners.get(queue));
	}

	/** Takes note of one queue's newly claimed jobs, each of which will be concluded. */
	void expect(List<ClaimedJob> jobs) {
		claimedJobs.addAll(jobs);
		if (starts.watch(jobs)) {
			loop.wake();
		}
	}

	/**
	 * Queues a job's outcome, without needing memory. Only the first one given for a job
	 * counts.
	 */
	void add(ClaimedJob job, Transition transition) {
		synchronized (this) {
			if (job.conclude(transition)) {
				backlog.add(job);
			}
			// The loop is then writing, or waiting a moment for the rest of a claim.
			if (backlog.size() > 1 && backlog.size() < claimedJobs.size()) {
				return;
			}
		}
		loop.wake();
	}

	/** Lets go of a job without writing an outcome, unless it has been given one. */
	synchronized void forget(ClaimedJob job) {
		if (job.conclude(null)) {
			claimedJobs.remove(job);
		}
	}

	/**
	 * Returns whether claiming should wait, because unsaved results would repeat after a
	 * crash.
	 */
	synchronized boolean isBehind() {
		return backlog.size() >= MAX_BACKLOG || backlog.bytes() >= MAX_BACKLOG_BYTES || isBroken();
	}

	/**
	 * Returns whether this JVM, rather than the store, keeps outcomes from being written.
	 * That may never end, as when a full heap has left a class unusable.
	 */
	boolean isBroken() {
		return loop.failure() instanceof Error;
	}

	/**
	 * Waits until the outcomes added so far have reached the store, or the time is up.
	 */
	synchronized void awaitWritten(Duration timeout) {
		long target = written + backlog.size();
		long end = System.nanoTime() + timeout.toNanos();
		try {
			while (written < target && end - System.nanoTime() > 0) {
				TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	/**
	 * Writes every outcome on the calling thread, for an outcome writer whose loop is not
	 * run.
	 */
	void flush() {
		do {
			step(false);
		}
		while (!oldest().isEmpty());
	}

	private Duration step(boolean gathers) {
		if (clock.now() - upkeepDueAt >= 0) {
			retryLocked();
			progress.save(claimedJobs.stream());
			upkeepDueAt = clock.now() + UPKEEP_INTERVAL.toNanos();
		}
		List<ClaimedJob> jobs = oldest();
		// First, so that a job which is handed back finds its permit free.
		Duration rest = starts.report(UPKEEP_INTERVAL);
		if (jobs.isEmpty()) {
			return rest;
		}
		long age = clock.now() - jobs.get(0).claimedAt();
		if (gathers && age < GATHER_NANOS && jobs.size() < claimedJobs.size()) {
			return Duration.ofNanos(GATHER_NANOS - age);
		}
		progress.save(jobs.stream());
		List<JobFeed.SettleResult> answers = feed.settle(jobs.stream()
			.map((job) -> new Settlement(job.delivery(), job.transition(), job.run() != null))
			.toList());
		if (remove(answers)) {
			onCaughtUp.run();
		}
		announce(jobs, answers);
		return Duration.ZERO;
	}

	private synchronized void retryLocked() {
		while (!locked.isEmpty()) {
			backlog.add(locked.removeFirst());
		}
	}

	private synchronized List<ClaimedJob> oldest() {
		return backlog.peek(Limits.MAX_BATCH);
	}

	/**
	 * Takes answered jobs off the backlog, and returns whether claiming was waiting for
	 * that.
	 */
	private synchronized boolean remove(List<JobFeed.SettleResult> answers) {
		boolean wasBehind = isBehind();
		for (int i = 0; i < answers.size(); i++) {
			ClaimedJob job = backlog.removeFirst();
			if (answers.get(i) == JobFeed.SettleResult.LOCKED) {
				locked.add(job);
			}
			else {
				claimedJobs.remove(job);
			}
		}
		written += answers.size();
		notifyAll();
		return wasBehind;
	}

	private void announce(List<ClaimedJob> jobs, List<JobFeed.SettleResult> answers) {
		List<JobDeadEvent> deaths = new ArrayList<>();
		for (int i = 0; i < jobs.size(); i++) {
			ClaimedJob job = jobs.get(i);
			switch (answers.get(i)) {
				case SAVED -> {
					listenerOf(job.queue()).settled(job.transition());
					if (job.transition().state() == JobState.DEAD) {
						deaths.add(deathOf(job));
					}
				}
				case SUPERSEDED -> {
					if (job.transition().state() == JobState.DEAD) {
						logger.warn("Job {} failed its last attempt, and a newer request for it stands: {}", job,
								lastStackTrace(job));
					}
					listenerOf(job.queue()).settled(Transition.HAND_BACK);
				}
				case LOST -> {
					logger.warn("The claim on job {} was lost, so its result here changes nothing", job);
					listenerOf(job.queue()).claimLost();
				}
				case LOCKED -> logger.debug("The result of job {} cannot be stored yet", job);
			}
		}
		if (!deaths.isEmpty()) {
			onDead.accept(deaths);
		}
	}

	private static JobDeadEvent deathOf(ClaimedJob job) {
		logger.error("Job {} is a dead letter after attempt {}: {}", job, job.attempt(), lastStackTrace(job));
		return new JobDeadEvent(job.queue(), job.id(), job.attempt(),
				new String(job.delivery().payload(), StandardCharsets.UTF_8), Objects.requireNonNull(job.failure()));
	}

	private static String lastStackTrace(ClaimedJob job) {
		return job.transition().errors().get(0).stackTrace();
	}

}
