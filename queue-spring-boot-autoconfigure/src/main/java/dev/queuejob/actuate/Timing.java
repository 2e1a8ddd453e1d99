package dev.queuejob.actuate;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import org.jspecify.annotations.Nullable;

/** An observation of one queue, with the timers of the same name. */
final class Timing {

	private final String name;

	private final String spanName;

	private final ObservationRegistry observations;

	private final Timer successes;

	private final Timer failures;

	Timing(String verb, String description, Labels labels, MeterRegistry meters, ObservationRegistry observations) {
		this.name = "queue." + verb;
		this.spanName = verb + " " + labels.queue();
		this.observations = observations;
		Timer.Builder timer = Timer.builder(name).description(description).tags(labels.tags());
		this.successes = timer.tag("outcome", "success").register(meters);
		this.failures = timer.tag("outcome", "failure").register(meters);
	}

	/** Does work that fails by throwing or by setting the context's error. */
	<C extends Observation.Context & SelfTimed, T extends @Nullable Object> T observe(C context, Supplier<T> work) {
		context.setContextualName(spanName);
		Observation observation = Observation.start(name, () -> context, observations);
		try (Observation.Scope ignored = observation.openScope()) {
			long start = System.nanoTime();
			try {
				return work.get();
			}
			catch (RuntimeException | Error ex) {
				context.setError(ex);
				throw ex;
			}
			finally {
				// Within the scope, so that a histogram can take the span as an exemplar.
				end(observation, context.getError(), System.nanoTime() - start);
			}
		}
		finally {
			observation.stop();
		}
	}

	private void end(Observation observation, @Nullable Throwable failure, long nanos) {
		((failure == null) ? successes : failures).record(nanos, TimeUnit.NANOSECONDS);
		if (failure != null) {
			observation.error(failure);
		}
	}

	/** Marks the contexts whose timers are recorded here. */
	interface SelfTimed {

	}

}
