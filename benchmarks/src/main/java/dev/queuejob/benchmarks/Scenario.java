package dev.queuejob.benchmarks;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One kind of work, done by each contender.
 *
 * @param name such as {@code postgresql/drain}
 * @param contenders by name; ratios compare the first with each of the others
 */
record Scenario(String name, Map<String, Callable<Map<String, Double>>> contenders) {

	static Scenario named(String name) {
		return new Scenario(name, new LinkedHashMap<>());
	}

	/** Adds a contender, whose trial returns figures by their units. */
	Scenario with(String contender, Callable<Map<String, Double>> trial) {
		contenders.put(contender, trial);
		return this;
	}

	/** Adds a contender whose trial has a sandbox and a subject to itself. */
	<B extends Sandbox, S extends Subject> Scenario with(String contender, Supplier<B> sandboxes,
			Function<? super B, S> subjects, Measurement<? super S> measurement) {
		return with(contender, () -> {
			try (B sandbox = sandboxes.get(); S subject = subjects.apply(sandbox)) {
				return measurement.of(subject);
			}
		});
	}

	/** Work on a subject, which returns figures by their units. */
	@FunctionalInterface
	interface Measurement<S> {

		Map<String, Double> of(S subject) throws Exception;

	}

}
