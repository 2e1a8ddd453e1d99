package dev.queuejob.benchmarks;

import java.util.Objects;

import org.slf4j.LoggerFactory;

/** The process in which one contender does one scenario. */
public final class Trial {

	private Trial() {
	}

	public static void main(String[] arguments) {
		try {
			Scenario scenario = Benchmarks.SCENARIOS.stream()
				.filter((each) -> each.name().equals(arguments[0]))
				.findFirst()
				.orElseThrow();
			Objects.requireNonNull(scenario.contenders().get(arguments[1]))
				.call()
				.forEach((unit, figure) -> System.out.println(Processes.RESULT + unit + "=" + figure));
			System.exit(0);
		}
		catch (Throwable ex) {
			LoggerFactory.getLogger(Trial.class).error("The trial failed", ex);
			System.exit(1);
		}
	}

}
