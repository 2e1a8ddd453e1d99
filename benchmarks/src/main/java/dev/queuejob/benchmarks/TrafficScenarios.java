package dev.queuejob.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

import dev.queuejob.benchmarks.JobTemplate.KeyKind;

/** Jobs that are enqueued one at a time: the mixed workload, keys, and MySQL's pickup. */
final class TrafficScenarios {

	/** The same for every contender, so that their waits compare. */
	private static final int STEADY_RATE = 500;

	private TrafficScenarios() {
	}

	static List<Scenario> all() {
		List<Scenario> scenarios = new ArrayList<>();
		for (Server server : Server.values()) {
			List<Library> libraries = new ArrayList<>(server.libraries());
			if (server == Server.REDIS) {
				libraries.add(Library.QUEUE_WITHOUT_OUTBOX);
			}
			scenarios.add(server.scenario("mixed", Workload::mixed, TrafficScenarios::mixed, libraries));
			scenarios.add(server.scenario("unique-key", () -> Workload.of((job) -> job.setKey(KeyKind.UNIQUE, "key-#")),
					TrafficScenarios::enqueue, server.libraries()));
			scenarios.add(server.scenario("replace-key", TrafficScenarios::replacements, TrafficScenarios::enqueue,
					server.libraries()));
		}
		scenarios
			.add(Server.MYSQL.scenario("pickup", Workload::plain, TrafficScenarios::pickup, Server.MYSQL.libraries()));
		return scenarios;
	}

	private static Map<String, Double> mixed(Setup setup) throws Exception {
		return Traffic.measure(setup, (traffic) -> {
			if (!setup.library().runsInNode()) {
				// A JVM's compiler needs many calls, and spare time.
				traffic.flatOut(Options.seconds(10));
				traffic.atRate(Options.seconds(15), STEADY_RATE);
			}
			traffic.flatOut(Options.seconds(10));
			long cpuBefore = ServerCpu.micros(setup);
			Traffic.Phase busy = traffic.flatOut(Options.seconds(8));
			long cpu = ServerCpu.micros(setup) - cpuBefore;
			Traffic.Phase steady = traffic.atRate(Options.seconds(6), STEADY_RATE);
			Map<String, Double> figures = new LinkedHashMap<>();
			figures.put("jobs/s", busy.jobsPerSecond());
			figures.put("server CPU, microseconds a job", (double) cpu / busy.jobs().size());
			String load = STEADY_RATE + " jobs/s" + ((busy.jobsPerSecond() < STEADY_RATE) ? ", not sustained" : "");
			figures.put("p50 ms at " + load, steady.waitMillis(0.5));
			figures.put("p99 ms at " + load, steady.waitMillis(0.99));
			return figures;
		});
	}

	/** The jobs are delayed because BullMQ replaces no others. */
	private static Workload replacements() {
		return Workload.of(1000, (job, index) -> {
			job.setKey(KeyKind.REPLACE, "key-" + index);
			job.delayMillis = (int) Duration.ofHours(1).toMillis();
		});
	}

	/** Warms up on one thread at first, which leaves a core to the compiler. */
	private static Map<String, Double> enqueue(Setup setup) throws IOException {
		try (Agent producer = new Agent(setup)) {
			int next = producer.produce(0, 1, Options.seconds(3), 0).next();
			next = producer.produce(next, Subject.WORKERS, Options.seconds(3), 0).next();
			Agent.Produced timed = producer.produce(next, Subject.WORKERS, Options.seconds(2), 0);
			return Map.of("jobs/s", timed.jobs() * 1e9 / (double) (timed.endedAt() - timed.startedAt()));
		}
	}

	/** Times a trickle of jobs on a queue that was busy three seconds earlier. */
	private static Map<String, Double> pickup(Setup setup) throws Exception {
		return Traffic.measure(setup, (traffic) -> {
			traffic.atRate(Options.seconds(1), STEADY_RATE);
			Work.sleep(Options.seconds(3).toMillis());
			Traffic.Phase trickle = traffic.atRate(Options.seconds(5), 23);
			return new TreeMap<>(Map.of("p50 ms", trickle.waitMillis(0.5), "p99 ms", trickle.waitMillis(0.99)));
		});
	}

}
