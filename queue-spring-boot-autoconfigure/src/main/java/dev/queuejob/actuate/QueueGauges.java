package dev.queuejob.actuate;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

import dev.queuejob.JobState;
import dev.queuejob.store.JobStore;
import dev.queuejob.store.QueueStatus;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.jspecify.annotations.Nullable;

/** The gauges of what one queue holds. What the store cannot tell reads as NaN. */
final class QueueGauges implements MeterBinder {

	/** Lets all the gauges of a scrape share one reading of the store. */
	private static final Duration MAX_AGE = Duration.ofSeconds(5);

	private final String queue;

	private final JobStore store;

	private final Supplier<Inventory> inventory;

	QueueGauges(String queue, JobStore store, Supplier<Inventory> inventory) {
		this.queue = queue;
		this.store = store;
		this.inventory = inventory;
	}

	@Override
	public void bindTo(MeterRegistry meters) {
		Tags tags = new Labels(queue, store.backend()).tags();
		for (JobState state : List.of(JobState.SCHEDULED, JobState.READY, JobState.RUNNING, JobState.DEAD)) {
			Gauge.builder("queue.depth", () -> read((status) -> status.counts().get(state)))
				.description("Jobs in the store, from all nodes")
				.tags(tags)
				.tag("state", Arguments.spell(state))
				.register(meters);
		}
		TimeGauge
			.builder("queue.oldest.age", () -> read((status) -> millis(status.oldestReadyAge())), TimeUnit.MILLISECONDS)
			.description("How long the oldest ready job has waited")
			.tags(tags)
			.register(meters);
		Gauge.builder("queue.paused", () -> read((status) -> flag(status.paused())))
			.description("1 while the queue is paused")
			.tags(tags)
			.register(meters);
		Gauge.builder("queue.consumed", () -> read((status) -> flag(status.consumed())))
			.description("1 while any node has a worker for the queue")
			.tags(tags)
			.register(meters);
	}

	private Number read(Function<QueueStatus, @Nullable Number> figure) {
		QueueStatus status = inventory.get().readOwn(queue, store, MAX_AGE).status();
		Number value = (status != null) ? figure.apply(status) : null;
		return (value != null) ? value : Double.valueOf(Double.NaN);
	}

	private static @Nullable Long millis(@Nullable Duration duration) {
		return (duration != null) ? duration.toMillis() : null;
	}

	private static @Nullable Integer flag(@Nullable Boolean value) {
		if (value == null) {
			return null;
		}
		return value ? 1 : 0;
	}

}
