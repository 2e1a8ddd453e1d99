package dev.queuejob.actuate;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

import dev.queuejob.store.JobStore;

/** The latest readings of one store's queues, taken only when someone asks. */
final class Readings {

	/** A store too slow to read within one request still shows, a request behind. */
	private static final Duration SHELF_LIFE = Duration.ofSeconds(90);

	private final JobStore store;

	private final Map<String, Reading> latest = new ConcurrentHashMap<>();

	private final Errand errand;

	Readings(JobStore store, Supplier<Set<String>> queues, long countLimit) {
		this.store = store;
		this.errand = new Errand(() -> {
			Set<String> names = queues.get();
			latest.keySet().retainAll(names);
			names.forEach((queue) -> latest.put(queue, Reading.take(store, queue, countLimit)));
		});
	}

	/** Starts reading the store, unless that was done within this time. */
	Readings refresh(Duration maxAge) {
		errand.start(maxAge);
		return this;
	}

	boolean has(String queue) {
		return latest.containsKey(queue);
	}

	Set<String> queues() {
		errand.await();
		return latest.keySet();
	}

	Reading of(String queue) {
		errand.await();
		Reading reading = latest.get(queue);
		return (reading != null && reading.at().plus(SHELF_LIFE).isAfter(Instant.now())) ? reading
				: new Reading(store, Instant.now(), null, Errand.noAnswer());
	}

}
