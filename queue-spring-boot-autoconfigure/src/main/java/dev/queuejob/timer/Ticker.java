package dev.queuejob.timer;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.queuejob.store.StoredTimer;
import dev.queuejob.store.TimerHost;
import dev.queuejob.store.TimerRule.Change;
import dev.queuejob.store.TimerRule.Sighting;
import dev.queuejob.store.TimerStore;
import dev.queuejob.support.Loop;
import dev.queuejob.support.Text;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fires the timers of one store. It only enqueues, so no task can hold it up. */
final class Ticker {

	private static final Logger logger = LoggerFactory.getLogger(Ticker.class);

	/** A tick this late may be one that another node is just about to fire. */
	static final Duration TOLERANCE = Duration.ofSeconds(1);

	/** A step this much overdue means that the store or this process was away. */
	private static final Duration ABSENCE = Duration.ofSeconds(5);

	private static final Duration WHILE_DAMAGED = Duration.ofMinutes(1);

	private final TimerStore store;

	private final Declarations declarations;

	private final Set<String> handledQueues;

	private final Duration pollInterval;

	private final Loop loop;

	private Instant watchingSince = Instant.now();

	private Instant expectedAt = watchingSince;

	/**
	 * Creates the ticker without starting it.
	 * @param handledQueues the queues whose run-time timers this node fires
	 */
	Ticker(TimerHost host, Declarations declarations, Set<String> handledQueues, Duration pollInterval) {
		this.store = host.timers();
		this.declarations = declarations;
		this.handledQueues = handledQueues;
		// Only run-time timers can appear unannounced.
		this.pollInterval = handledQueues.isEmpty() ? Loop.UNTIL_WOKEN : pollInterval;
		this.loop = new Loop("queue-timers-" + host.backend(), "fire the timers in " + host.backend(), this::step);
	}

	Loop loop() {
		return loop;
	}

	private Duration step() {
		declarations.reconcileIfDue();
		// Asked first, lest an initial delay end unnoticed during the step.
		Duration rest = Collections.min(List.of(pollInterval, declarations.untilNextChange()));
		Set<String> queues = Stream.concat(handledQueues.stream(), declarations.firable()).collect(Collectors.toSet());
		Duration dueIn = queues.isEmpty() ? null : store.reviseDue(queues, this::fire);
		if (dueIn != null && dueIn.compareTo(rest) < 0) {
			rest = dueIn;
		}
		noteAbsence();
		expectedAt = Instant.now().plus(rest);
		return rest;
	}

	private void noteAbsence() {
		Instant now = Instant.now();
		if (now.isAfter(expectedAt.plus(ABSENCE))) {
			watchingSince = now;
		}
		expectedAt = now;
	}

	/** A tick is missed if it came while this node was away, not if it stood in line. */
	private @Nullable Change fire(Sighting seen) {
		if (seen.timer().isOwn() && !declarations.agreesWith(seen.timer())) {
			return null;
		}
		noteAbsence();
		Duration missedAfter = Duration.between(watchingSince, Instant.now()).abs().plus(TOLERANCE);
		return Revision.of(seen).map((revision) -> revision.advance(missedAfter)).orElseGet(() -> setAside(seen));
	}

	private static Change setAside(Sighting seen) {
		StoredTimer timer = seen.timer();
		logger.error("Timer '{}' of queue '{}' cannot be read and does not fire. Replace or remove it. It holds: {}",
				Text.line(timer.name(), 300), timer.queue(), Text.line(timer.details(), 500));
		return new Change(new StoredTimer(timer.queue(), timer.name(),
				seen.now().plus(WHILE_DAMAGED).truncatedTo(ChronoUnit.MILLIS), timer.lastJobId(), timer.details(),
				timer.payload()), null);
	}

}
