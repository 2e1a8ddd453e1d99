package dev.queuejob.actuate;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

import dev.queuejob.store.Delivery;
import dev.queuejob.store.Outcome;
import dev.queuejob.worker.RunListener;
import io.micrometer.common.KeyValue;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;

/** Observes the runs of one queue, each in the trace that enqueued its job. */
final class ObservedRuns implements RunListener {

	private final Timing timing;

	private final Timer waits;

	private final Tallies.Tally tally;

	ObservedRuns(Labels labels, MeterRegistry meters, ObservationRegistry observations, Tallies.Tally tally) {
		this.timing = new Timing("run", "Calls of a handler", labels, meters, observations);
		this.waits = Timer.builder("queue.wait")
			.description("Time from when a job was due until it started")
			.tags(labels.tags())
			.register(meters);
		this.tally = tally;
		Map.of("succeeded", tally.succeeded(), "retried", tally.retried(), "dead", tally.dead(), "released",
				tally.released())
			.forEach((outcome, count) -> FunctionCounter.builder("queue.outcomes", count, LongAdder::sum)
				.description("Outcomes that the store has taken")
				.tags(labels.tags())
				.tag("outcome", outcome)
				.register(meters));
		FunctionCounter.builder("queue.claims.lost", tally.lost(), LongAdder::sum)
			.description("Jobs that passed to another worker while this one held them")
			.tags(labels.tags())
			.register(meters);
	}

	@Override
	public void running(List<Delivery> jobs, long held, Task run) {
		for (Delivery job : jobs) {
			// Each part of the wait is measured on one clock: the store's, and then ours.
			long waited = TimeUnit.NANOSECONDS.convert(Duration.between(job.dueAt(), job.claimedAt()));
			waits.record(Math.max(0, waited) + held, TimeUnit.NANOSECONDS);
		}
		RunContext context = new RunContext(jobs);
		timing.observe(context, () -> {
			Throwable failure = run.perform();
			if (failure != null) {
				context.setError(failure);
			}
			return context;
		});
	}

	@Override
	public void settled(Outcome outcome) {
		tally.add(outcome);
	}

	@Override
	public void claimLost() {
		tally.lost().increment();
	}

	private static final class RunContext extends ReceiverContext<Map<String, String>> implements Timing.SelfTimed {

		RunContext(List<Delivery> jobs) {
			super(Map::get, Kind.CONSUMER);
			Delivery first = jobs.get(0);
			if (jobs.size() == 1) {
				setCarrier(first.headers());
				addHighCardinalityKeyValue(KeyValue.of("job.id", first.id()));
				addHighCardinalityKeyValue(KeyValue.of("job.attempt", Integer.toString(first.attempt())));
			}
			else {
				// A span has one parent, so a batch from several traces starts its own.
				setCarrier(jobs.stream().allMatch((job) -> job.headers().equals(first.headers())) ? first.headers()
						: Map.of());
				addHighCardinalityKeyValue(KeyValue.of("job.count", Integer.toString(jobs.size())));
			}
		}

	}

}
