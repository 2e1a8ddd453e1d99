package dev.queuejob.actuate;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

import dev.queuejob.client.EnqueueListener;
import dev.queuejob.store.JobStore;
import dev.queuejob.store.NewJob;
import dev.queuejob.worker.RunListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;

import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;

/**
 * Connects the worker and the client to Micrometer. Each queue gets its meters once, so
 * that a job costs no look-up in the registry.
 */
public final class Instruments
		implements RunListener.Factory, EnqueueListener, ApplicationListener<ContextRefreshedEvent> {

	private final Supplier<MeterRegistry> meters;

	private final Supplier<ObservationRegistry> observations;

	private final Supplier<Inventory> inventory;

	private final Tallies tallies;

	private final Map<String, ObservedEnqueues> enqueues = new ConcurrentHashMap<>();

	private final Map<String, ObservedRuns> runs = new ConcurrentHashMap<>();

	private final Set<String> gauged = ConcurrentHashMap.newKeySet();

	/** The suppliers are asked late, because those beans may themselves need queues. */
	public Instruments(Supplier<MeterRegistry> meters, Supplier<ObservationRegistry> observations,
			Supplier<Inventory> inventory, Tallies tallies) {
		this.meters = meters;
		this.observations = observations;
		this.inventory = inventory;
		this.tallies = tallies;
	}

	@Override
	public void onApplicationEvent(ContextRefreshedEvent event) {
		inventory.get().ownQueues().forEach(this::gauge);
	}

	@Override
	public RunListener listenerOf(String queue, JobStore store) {
		return runs.computeIfAbsent(queue, (name) -> new ObservedRuns(new Labels(queue, store.backend()), meters.get(),
				observations.get(), tallies.of(queue)));
	}

	@Override
	public List<String> enqueueing(JobStore store, List<NewJob> jobs, Function<List<NewJob>, List<String>> enqueue) {
		String queue = jobs.get(0).queue();
		ObservedEnqueues observed = enqueues.get(queue);
		if (observed == null) {
			observed = new ObservedEnqueues(new Labels(queue, store.backend()), meters.get(), observations.get());
			enqueues.put(queue, observed);
			gauge(queue, store);
		}
		return observed.observe(jobs, enqueue);
	}

	private void gauge(String queue, JobStore store) {
		if (gauged.add(queue)) {
			new QueueGauges(queue, store, inventory).bindTo(meters.get());
		}
	}

}
