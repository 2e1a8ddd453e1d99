package dev.queuejob.internal.timer;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

import dev.queuejob.QueueScheduled.Misfire;
import dev.queuejob.QueueScheduled.Overlap;
import dev.queuejob.TimerSchedule;
import dev.queuejob.internal.store.RecordSnapshot;
import dev.queuejob.internal.store.StoredRecord;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.timer.TimerRule.Change;
import org.jspecify.annotations.Nullable;

/**
 * A timer at one moment, and the changes that can be made to it.
 *
 * @param seen what the store saw
 * @param state the timer's details
 */
record TimerUpdate(RecordSnapshot seen, TimerState state) {

	private static final Duration SHORTEST_RECHECK = Duration.ofMillis(250);

	private static final Duration LONGEST_RECHECK = Duration.ofSeconds(10);

	/** Returns nothing if the timer's details are damaged. */
	static Optional<TimerUpdate> of(RecordSnapshot seen) {
		return TimerState.of(seen.record()).map((state) -> new TimerUpdate(seen, state));
	}

	/**
	 * Deals with the tick that has come, if one has.
	 * @param missedAfter how late a tick must be to count as missed
	 */
	Change advance(Duration missedAfter) {
		TimerSchedule schedule = state.schedule();
		Instant now = seen.now();
		Instant tick = nextTick();
		if (tick == null || tick.isAfter(now) || state.paused()) {
			return to(state.withNextAt(tick));
		}
		TimerState advanced = state.withNextAt(Schedules.after(schedule, tick, now));
		if (isHeldBack()) {
			return to(advanced);
		}
		if (schedule.misfire() == Misfire.SKIP && tick.plus(missedAfter).isBefore(now)) {
			return to(advanced.awaitsEndOfRun() ? advanced.withNextAt(now.plus(Schedules.period(schedule))) : advanced);
		}
		return enqueue(advanced, tick);
	}

	private @Nullable Instant nextTick() {
		return (state.awaitsEndOfRun() && seen.idleSince() != null)
				? seen.idleSince().plus(Schedules.period(state.schedule())) : state.nextAt();
	}

	/** Enqueues a tick out of turn, unless a pause or the overlap rule forbids it. */
	@Nullable Change trigger() {
		return (state.paused() || isHeldBack()) ? null : enqueue(state, seen.now());
	}

	@Nullable Change pause() {
		return state.paused() ? null : to(state.withPausedAt(seen.now()));
	}

	/** Passes over the ticks that fell into the pause. */
	@Nullable Change resume() {
		if (!state.paused()) {
			return null;
		}
		Instant next = nextTick();
		if (next != null && !next.isAfter(seen.now())) {
			Duration delay = state.schedule().fixedDelay();
			next = (delay != null) ? seen.now().plus(delay) : Schedules.after(state.schedule(), next, seen.now());
		}
		return to(state.withPausedAt(null).withNextAt(next));
	}

	private boolean isHeldBack() {
		TimerSchedule schedule = state.schedule();
		return seen.idleSince() == null && (schedule.overlap() == Overlap.SKIP || schedule.fixedDelay() != null);
	}

	private Change enqueue(TimerState next, Instant tick) {
		return new Change(stored(next.withLastAt(tick), JobIds.next(), Duration.ZERO), tick, next.headers());
	}

	/** Changes the details and enqueues nothing. */
	Change to(TimerState next) {
		Instant lastAt = Objects.requireNonNullElse(state.lastAt(), seen.now());
		return new Change(stored(next, seen.record().lastJobId(), Duration.between(lastAt, seen.now())), null);
	}

	/**
	 * Looking for the end of a run once in each delay is soon enough. A long delay is
	 * looked at sooner, before the finished job is trimmed away, and a tiny one less and
	 * less often.
	 */
	private StoredRecord stored(TimerState next, @Nullable String lastJobId, Duration runningFor) {
		Duration backOff = Collections.min(List.of(runningFor.plusMillis(5), SHORTEST_RECHECK));
		Duration recheckIn = Collections
			.min(List.of(LONGEST_RECHECK, Collections.max(List.of(Schedules.period(next.schedule()), backOff))));
		StoredRecord timer = seen.record();
		return next.store(timer.queue(), timer.name(), lastJobId, timer.payload(), seen.now().plus(recheckIn));
	}

}
