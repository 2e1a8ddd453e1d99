package dev.queuejob.worker;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

import dev.queuejob.store.JobFeed;
import dev.queuejob.store.Outlook;

/**
 * Surveys the store at every poll, when a job falls due and when a wake-up asks for it,
 * and acts on what it sees. Runs on the dispatcher's thread.
 */
final class Surveyor {

	/** However many wake-ups ask for one, surveys are this far apart. */
	private static final long GAP = TimeUnit.MILLISECONDS.toNanos(4);

	/**
	 * After an outage, live nodes get this long to renew before their leases are judged.
	 */
	private static final long RECOVERY_GRACE = TimeUnit.SECONDS.toNanos(2);

	/** A survey that takes this long must leave most of the time to claims. */
	private static final long SLOW = TimeUnit.MILLISECONDS.toNanos(200);

	private final JobFeed feed;

	private final Hints hints;

	private final List<Lane> lanes;

	private final Heartbeat heartbeat;

	private final long pollInterval;

	private long allowedAt = System.nanoTime();

	private long dueAt = allowedAt;

	private long judgeLeasesFrom = allowedAt;

	private boolean unfinished;

	Surveyor(JobFeed feed, Hints hints, List<Lane> lanes, Heartbeat heartbeat, Duration pollInterval) {
		this.feed = feed;
		this.hints = hints;
		this.lanes = lanes;
		this.heartbeat = heartbeat;
		this.pollInterval = pollInterval.toNanos();
	}

	long nanosUntilDue() {
		long now = System.nanoTime();
		return Math.max(allowedAt - now, (hints.isSurveyWanted() || unfinished) ? 0 : dueAt - now);
	}

	void survey() {
		if (unfinished) {
			judgeLeasesFrom = System.nanoTime() + RECOVERY_GRACE;
		}
		long grace = judgeLeasesFrom - System.nanoTime();
		long began = System.nanoTime();
		hints.surveyBegins();
		unfinished = true;
		Map<String, Outlook> outlooks = feed.survey(grace <= 0);
		unfinished = false;
		long next = (grace > 0) ? Math.min(grace, pollInterval) : pollInterval;
		for (Lane lane : lanes) {
			Outlook outlook = Objects.requireNonNull(outlooks.get(lane.queue()));
			act(outlook, lane);
			if (outlook.nextChange() != null) {
				next = Math.min(next, outlook.nextChange().toNanos());
			}
		}
		long now = System.nanoTime();
		allowedAt = now + ((now - began > SLOW) ? Math.min(3 * (now - began), 15 * SLOW) : GAP);
		dueAt = now + next;
	}

	private void act(Outlook outlook, Lane lane) {
		if (outlook.paused()) {
			lane.handBackAll();
		}
		else if (outlook.ready()) {
			hints.mayHaveJobs(lane.queue()).set(true);
		}
		if (outlook.stopRequested()) {
			heartbeat.renewSoon(lane.queue());
		}
	}

}
