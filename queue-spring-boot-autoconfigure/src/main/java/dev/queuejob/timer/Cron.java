package dev.queuejob.timer;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.stream.IntStream;

import dev.queuejob.support.Text;
import org.jspecify.annotations.Nullable;

import org.springframework.scheduling.support.CronExpression;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/**
 * A cron expression that is safe across clock changes. Spring's own only matches local
 * times here, since given a zone it skips a time that a change omits and repeats one that
 * a change repeats.
 */
final class Cron {

	private static final LocalDateTime ANY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

	private static final int UNIX_FIELDS = 5;

	private final CronExpression expression;

	/**
	 * Parses an expression.
	 * @throws IllegalArgumentException if it is malformed or never matches
	 */
	Cron(String text) {
		String shown = Text.line(text.strip(), 200);
		Assert.isTrue(StringUtils.tokenizeToStringArray(text, " ").length != UNIX_FIELDS, () -> "The cron \"" + shown
				+ "\" has five fields, as on Unix. Put the seconds in front: \"0 " + shown + "\"");
		try {
			this.expression = CronExpression.parse(text.strip());
		}
		catch (IllegalArgumentException ex) {
			throw new IllegalArgumentException(
					"The cron \"" + shown + "\" is not valid: " + Text.line(String.valueOf(ex.getMessage()), 300), ex);
		}
		Assert.isTrue(matchFrom(ANY_TIME) != null, () -> "The cron \"" + shown + "\" never fires");
	}

	/** Returns the first tick after a time, if there is one. */
	@Nullable Instant next(Instant after, ZoneId zone) {
		ZoneRules rules = zone.getRules();
		Instant from = after.plusNanos(1);
		while (true) {
			// Within one stretch between clock changes, local time is plain.
			ZoneOffset offset = rules.getOffset(from);
			ZoneOffsetTransition began = rules.previousTransition(from.plusNanos(1));
			if (began != null && began.getInstant().equals(from) && makesUpFor(began)) {
				return from;
			}
			LocalDateTime match = matchFrom(LocalDateTime.ofInstant(from, offset));
			if (match == null) {
				return null;
			}
			ZoneOffsetTransition ends = rules.nextTransition(from);
			if (ends != null && !match.isBefore(ends.getDateTimeBefore())) {
				from = ends.getInstant();
			}
			else if (began != null && match.isBefore(began.getDateTimeBefore()) && !ticksInRepeatedHours(match)) {
				from = began.getDateTimeBefore().toInstant(offset);
			}
			else {
				return match.toInstant(offset);
			}
		}
	}

	/** Returns whether a change omits a tick that no hourly one is about to replace. */
	private boolean makesUpFor(ZoneOffsetTransition change) {
		LocalDateTime match = matchFrom(change.getDateTimeBefore());
		return match != null && match.isBefore(change.getDateTimeAfter()) && !matchesEveryHourOfTheDay(match);
	}

	/** Tells a rhythm, which goes on, from times of day, which come once a day. */
	private boolean ticksInRepeatedHours(LocalDateTime match) {
		return matchesEveryHourOfTheDay(match)
				|| IntStream.range(0, 60).filter((minute) -> matches(match.withMinute(minute))).count() > 2;
	}

	private boolean matchesEveryHourOfTheDay(LocalDateTime match) {
		return IntStream.range(0, 24).allMatch((hour) -> matches(match.withHour(hour)));
	}

	private boolean matches(LocalDateTime time) {
		return time.equals(matchFrom(time));
	}

	private @Nullable LocalDateTime matchFrom(LocalDateTime time) {
		return expression.next(time.minusNanos(1));
	}

}
