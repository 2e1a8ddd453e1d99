package dev.queuejob.benchmarks;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A job's payload: about 100 bytes of JSON.
 *
 * @param number tells the jobs of a run apart; negative while warming up
 * @param stamp {@link System#nanoTime()} when it was made, which processes on one machine
 * share
 * @param text padding
 */
public record Payload(int number, long stamp, String text) {

	private static final String PADDING = "x".repeat(50);

	static Payload of(int number) {
		return new Payload(number, System.nanoTime(), PADDING);
	}

	static List<Payload> range(int from, int to) {
		return IntStream.range(from, to).mapToObj(Payload::of).toList();
	}

}
