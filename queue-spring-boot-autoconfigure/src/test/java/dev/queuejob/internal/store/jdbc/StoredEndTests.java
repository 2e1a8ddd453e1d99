package dev.queuejob.internal.store.jdbc;

import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

import dev.queuejob.JobState;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

/** The encoding of a row of ends. */
class StoredEndTests {

	@Test
	void anyEndsComeBackAsTheyWere() {
		Random random = new Random(20);
		for (int round = 0; round < 100; round++) {
			List<StoredEnd> ends = Stream.generate(() -> anyEnd(random)).limit(random.nextInt(8)).toList();
			assertThat(StoredEnd.decode(StoredEnd.encode(ends))).usingRecursiveComparison().isEqualTo(ends);
		}
	}

	private static StoredEnd anyEnd(Random random) {
		StringBuilder watcher = new StringBuilder();
		random.ints(random.nextInt(1, 401), 0, 128).forEach(watcher::appendCodePoint);
		byte[] result = new byte[random.nextInt(4)];
		random.nextBytes(result);
		JobState state = List.of(JobState.SUCCEEDED, JobState.DEAD, JobState.CANCELLED).get(random.nextInt(3));
		// Neighbours often share their watcher, which is then written once.
		return new StoredEnd(random.nextBoolean() ? watcher.toString() : "shared",
				new UUID(random.nextLong(), random.nextLong()).toString(), random.nextBoolean() ? state : null,
				random.nextBoolean() ? result : null);
	}

}
