package dev.queuejob.store.rabbit;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

import dev.queuejob.support.Limits;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

import static org.assertj.core.api.Assertions.assertThat;

class DelayLadderTests {

	private final DelayLadder ladder = new DelayLadder("app", "exit");

	@Provide
	Arbitrary<Duration> delays() {
		return Arbitraries.longs().between(1, Limits.MAX_DELAY.toNanos()).map(Duration::ofNanos);
	}

	@Property(seed = "1")
	void theLevelsOfARouteAddUpToTheDelayAndAtMostATickMore(@ForAll("delays") Duration delay) {
		Route route = ladder.route("1", delay);
		List<String> words = List.of(route.key().split("\\.", -1));
		int levels = words.size() - 1;
		Duration waited = Duration.ofMillis(IntStream.range(0, levels)
			.mapToLong((level) -> Long.parseLong(words.get(level)) * (DelayLadder.TICK_MILLIS << level))
			.sum());
		assertThat(waited).isBetween(delay.plusMillis(1), delay.plusMillis(DelayLadder.TICK_MILLIS + 1));
		assertThat(levels).isEqualTo(DelayLadder.levelsFor(delay)).isLessThanOrEqualTo(DelayLadder.LEVELS);
		assertThat(route.exchange()).isEqualTo(ladder.name(levels - 1));
		assertThat(words.get(levels - 1)).isEqualTo("1");
		assertThat(DelayLadder.queueOf(route.key())).isEqualTo("1");
	}

}
