package dev.queuejob.worker;

import java.util.ArrayList;
import java.util.List;

import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

import static org.assertj.core.api.Assertions.assertThat;

class PaceProperties {

	private static final long MILLISECOND = 1_000_000;

	@Property(seed = "1", tries = 300)
	void countsTheQuickJobsOfTheLast40To50Milliseconds(@ForAll @LongRange(min = -1L << 50, max = 1L << 50) long start,
			@ForAll List<@IntRange(max = 70) Integer> gaps) {
		Pace pace = new Pace(start);
		List<Long> finished = new ArrayList<>();
		long now = start;
		for (int gap : gaps) {
			now += gap * MILLISECOND;
			pace.record(1, now - MILLISECOND, now);
			pace.record(1, now - 60 * MILLISECOND, now);
			finished.add(now);
			assertThat(pace.recent(now)).isBetween(since(finished, now - 40 * MILLISECOND),
					since(finished, now - 50 * MILLISECOND));
		}
	}

	@Example
	void aSlowClaimDoesNotUndoThePace() {
		Pace pace = new Pace(0);
		pace.record(100, 0, MILLISECOND);
		pace.skip(400 * MILLISECOND);
		assertThat(pace.recent(410 * MILLISECOND)).isEqualTo(100);
		assertThat(pace.recent(460 * MILLISECOND)).isZero();
	}

	private static int since(List<Long> times, long from) {
		return (int) times.stream().filter((time) -> time >= from).count();
	}

}
