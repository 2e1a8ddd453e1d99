package dev.queuejob.benchmarks;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Supplier;

import dev.queuejob.benchmarks.JobTemplate.KeyKind;

import org.springframework.util.Assert;

/**
 * Builds a scenario in which libraries drain the jobs of one workload.
 *
 * @param server where the jobs are kept
 * @param workload what they are like
 * @param scenario what has been built
 */
record Backlog(Server server, Supplier<Workload> workload, Scenario scenario) {

	static Backlog on(Server server, String name, Supplier<Workload> workload) {
		return new Backlog(server, workload, server.scenario(name));
	}

	/** Adds a library, which warms up on at least as many jobs as it is timed on. */
	Backlog with(Library library, int jobs) {
		return with(library.title, library, jobs, jobs);
	}

	Backlog with(String contender, Library library, int warmUpJobs, int jobs) {
		scenario.with(contender, trial(server, library, workload, warmUpJobs, jobs));
		return this;
	}

	static Callable<Map<String, Double>> trial(Server server, Library library, Supplier<Workload> workload,
			int warmUpJobs, int jobs) {
		return () -> {
			try (Setup setup = Setup.create(server, library, workload.get())) {
				return drain(setup, Options.jobs(warmUpJobs), Options.jobs(jobs));
			}
		};
	}

	private static Map<String, Double> drain(Setup setup, int warmUpJobs, int jobs) throws IOException {
		if (setup.library().runsInNode()) {
			try (Agent agent = new Agent(setup)) {
				return agent.measure("drain", warmUpJobs, jobs);
			}
		}
		try (Subject subject = setup.subject()) {
			return drain(subject, setup.workload(), warmUpJobs, jobs);
		}
	}

	static Map<String, Double> drain(Subject subject, Workload workload, int warmUpJobs, int jobs) {
		if (warmUpJobs > 0) {
			drainOnce(subject, workload, warmUpJobs / 2);
			Work.warmUp(() -> drainOnce(subject, workload, warmUpJobs / 2));
		}
		return Map.of("jobs/s", drainOnce(subject, workload, jobs));
	}

	/** Also checks that a job with an order key starts after the one before it. */
	private static double drainOnce(Subject subject, Workload workload, int jobs) {
		AtomicIntegerArray starts = new AtomicIntegerArray(jobs);
		AtomicBoolean overtook = new AtomicBoolean();
		double rate = Work.drainOnce(subject, jobs,
				(count) -> Work.fill(subject, count, (number) -> workload.payload(number, System.nanoTime())),
				(payload) -> {
					JobTemplate template = workload.template(payload.number());
					int previous = payload.number() - workload.templates().size();
					if (template.keyKind == KeyKind.ORDER && previous >= 0 && starts.get(previous) == 0) {
						overtook.set(true);
					}
					int attempt = starts.incrementAndGet(payload.number());
					Assert.state(attempt > 1 || !template.failsOnce, "The first attempt fails");
				});
		Assert.state(!overtook.get(), "A job overtook another with its order key");
		return rate;
	}

}
