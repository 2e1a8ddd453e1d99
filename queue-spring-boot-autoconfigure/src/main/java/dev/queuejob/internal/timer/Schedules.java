package dev.queuejob.internal.timer;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

import dev.queuejob.TimerSchedule;
import org.jspecify.annotations.Nullable;

/** The arithmetic of schedules. It reads no clock and changes nothing. */
final class Schedules {

	private Schedules() {
	}

	/** Throws an {@link IllegalArgumentException} if a schedule's cron is no good. */
	static void check(TimerSchedule schedule) {
		if (schedule.cron() != null) {
			new Cron(schedule.cron());
		}
	}

	/** Returns a schedule's rate or delay, or zero if it has neither. */
	static Duration period(TimerSchedule schedule) {
		return Objects.requireNonNullElse(schedule.fixedRate(),
				Objects.requireNonNullElse(schedule.fixedDelay(), Duration.ZERO));
	}

	/**
	 * Returns the state of a new timer.
	 * @param firstIn the wait for the first tick, unless a cron decides that
	 */
	static TimerState start(TimerSchedule schedule, Instant now, Duration firstIn) {
		return new TimerState(schedule, (schedule.cron() != null) ? cronAfter(schedule, now) : now.plus(firstIn), null,
				List.of(), null);
	}

	/**
	 * Returns the state of a timer that is given another schedule. The new schedule takes
	 * over from the time up to which the old one has fired its ticks, so the change
	 * itself neither loses a tick nor makes one.
	 */
	static TimerState change(TimerState old, TimerSchedule schedule, Instant now, Duration firstIn) {
		Instant next;
		if (old.schedule().withMisfire(schedule.misfire()).withOverlap(schedule.overlap()).equals(schedule)) {
			next = old.nextAt();
		}
		else if (schedule.cron() != null) {
			next = cronAfter(schedule, firedUntil(old, now));
		}
		else if (old.lastAt() == null) {
			next = now.plus(firstIn);
		}
		else {
			next = (schedule.fixedRate() != null) ? latest(now, old.lastAt().plus(schedule.fixedRate())) : null;
		}
		return new TimerState(schedule, next, old.lastAt(), List.of(), null).withPausedAt(old.pausedAt());
	}

	private static Instant firedUntil(TimerState state, Instant now) {
		Instant until = Objects.requireNonNullElse(state.challengedAt(), now);
		if (state.nextAt() != null && !state.nextAt().isAfter(until)) {
			until = state.nextAt().minusNanos(1);
		}
		return (state.lastAt() != null) ? latest(until, state.lastAt()) : until;
	}

	/**
	 * Returns the first tick after {@code now}, skipping any that were missed. That is
	 * {@code null} for a fixed delay, whose next tick depends on when the run ends.
	 * @param tick the tick that has come
	 */
	static @Nullable Instant after(TimerSchedule schedule, Instant tick, Instant now) {
		Duration rate = schedule.fixedRate();
		if (rate != null) {
			long missed = TimeUnit.NANOSECONDS.convert(Duration.between(tick, now))
					/ TimeUnit.NANOSECONDS.convert(rate);
			return tick.plus(rate.multipliedBy(missed + 1));
		}
		return (schedule.cron() != null) ? cronAfter(schedule, now) : null;
	}

	/** Returns a schedule's rate or delay, or the longest gap in its next ten ticks. */
	static Duration longestGap(TimerSchedule schedule, Instant now) {
		Duration longest = period(schedule);
		Instant tick = (schedule.cron() != null) ? cronAfter(schedule, now) : null;
		for (int i = 0; i < 10 && tick != null; i++) {
			Instant next = cronAfter(schedule, tick);
			if (next != null) {
				longest = Collections.max(List.of(longest, Duration.between(tick, next)));
			}
			tick = next;
		}
		return longest;
	}

	private static @Nullable Instant cronAfter(TimerSchedule schedule, Instant time) {
		return new Cron(Objects.requireNonNull(schedule.cron())).next(time, Objects.requireNonNull(schedule.zone()));
	}

	private static Instant latest(Instant one, Instant other) {
		return one.isAfter(other) ? one : other;
	}

}
