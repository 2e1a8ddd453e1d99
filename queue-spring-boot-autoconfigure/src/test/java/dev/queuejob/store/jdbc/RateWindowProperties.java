package dev.queuejob.store.jdbc;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

import dev.queuejob.store.RateLimit;
import dev.queuejob.support.Micros;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

import static org.assertj.core.api.Assertions.assertThat;

class RateWindowProperties {

	private static final long START = 1_800_000_000_000_000L;

	@Property(seed = "1", tries = 200)
	void neverGrantsMoreThanItsPermitsInAnyPeriod(@ForAll @IntRange(min = 1, max = 30) int permits,
			@ForAll @IntRange(min = 1, max = 200) int periodMillis,
			@ForAll @Size(max = 200) List<@IntRange(max = 20_000) Integer> gaps) {
		RateLimit limit = new RateLimit(permits, Duration.ofMillis(periodMillis));
		List<Long> grants = new ArrayList<>();
		String stored = "";
		long now = START;
		for (int gap : gaps) {
			now += gap;
			RateWindow window = new RateWindow(limit, stored, now);
			int taken = Math.min(window.available(), 1 + gap % 7);
			window.take(taken);
			grants.addAll(Collections.nCopies(taken, now));
			stored = window.stored();
			assertThat(stored).hasSizeLessThan(2000);
		}
		for (int i = permits; i < grants.size(); i++) {
			assertThat(grants.get(i) - grants.get(i - permits)).isGreaterThanOrEqualTo(periodMillis * 1000L);
		}
	}

	@Property(seed = "1", tries = 200)
	void anEagerCallerGetsAtLeast95PercentOfTheRate(@ForAll @IntRange(min = 1, max = 100_000) int permits,
			@ForAll @IntRange(min = 1, max = 86_400_000) int periodMillis) {
		RateLimit limit = new RateLimit(permits, Duration.ofMillis(periodMillis));
		String stored = "";
		long now = START;
		for (int round = 0; round < 20; round++) {
			RateWindow window = new RateWindow(limit, stored, now);
			assertThat(window.available()).isEqualTo(permits);
			window.take(permits);
			stored = window.stored();
			now += Micros.of(window.untilAvailable());
		}
		assertThat(20.0 * periodMillis * 1000 / (now - START)).isGreaterThan(0.95);
	}

}
