package dev.queuejob.internal.store.rabbit;

import java.util.Random;
import java.util.stream.LongStream;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class RedeliveryDelaysTests {

	@Test
	void jobsThatWereLostTogetherNeverComeBackTogether() {
		Random random = new Random(1);
		for (int round = 0; round < 2000; round++) {
			RedeliveryDelays delays = new RedeliveryDelays(random);
			int crashes = random.nextInt(6);
			int jobs = random.nextInt(2, 40);
			long range = 1000L * Math.min(crashes + 1, 4);
			long[] millis = LongStream.generate(() -> delays.next(crashes).toMillis()).limit(jobs).sorted().toArray();
			assertThat(millis[0]).isGreaterThanOrEqualTo(250);
			assertThat(millis[jobs - 1]).isLessThan(250 + range);
			for (int i = 1; i < jobs; i++) {
				assertThat(millis[i] - millis[i - 1]).isGreaterThanOrEqualTo(range / (3L * jobs));
			}
		}
	}

}
