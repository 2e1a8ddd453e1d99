package dev.queuejob.internal.workflow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.support.Loop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.context.SmartLifecycle;

/** Runs an {@link EndRelay} for each store that can watch jobs. */
public final class EndRelays implements SmartLifecycle {

	private static final Logger logger = LoggerFactory.getLogger(EndRelays.class);

	private static final Duration LAST_BATCH = Duration.ofSeconds(1);

	private final Supplier<List<JobStore>> stores;

	private final boolean inBackground;

	private final Duration lease;

	private final Duration pollInterval;

	private final List<AutoCloseable> toStop = new ArrayList<>();

	private final Map<String, Loop> loops = new ConcurrentHashMap<>();

	/**
	 * Prepares the relays.
	 * @param stores gives the application's stores, or none if it has no workflow
	 * @param inBackground whether they get threads, or are run by {@link #relayAll()}
	 */
	public EndRelays(Supplier<List<JobStore>> stores, boolean inBackground, Duration lease, Duration pollInterval) {
		this.stores = stores;
		this.inBackground = inBackground;
		this.lease = lease;
		this.pollInterval = pollInterval;
	}

	private Map<JobStore, EndRelay> relays() {
		Map<String, JobStore> byBackend = stores.get()
			.stream()
			.filter((store) -> store.abilities().watches().isPresent())
			.collect(Collectors.toMap(JobStore::backend, Function.identity()));
		Function<String, JobStore> storeOf = (backend) -> Objects.requireNonNull(byBackend.get(backend),
				() -> "A workflow has jobs in " + backend + ", which no queue of this application uses");
		return byBackend.values()
			.stream()
			.collect(Collectors.toMap(Function.identity(), (store) -> new EndRelay(store, storeOf, lease)));
	}

	/** Handles, on the calling thread, every end that there is. */
	public void relayAll() {
		Collection<EndRelay> relays = relays().values();
		boolean more = true;
		while (more) {
			more = relays.stream().anyMatch(EndRelay::relay);
		}
	}

	@Override
	public boolean isAutoStartup() {
		return inBackground;
	}

	@Override
	public synchronized void start() {
		if (!inBackground) {
			return;
		}
		relays().forEach((store, relay) -> {
			Loop loop = new Loop("queue-end-relay-" + store.backend(), "report the ends of jobs in " + store.backend(),
					() -> step(relay));
			toStop.add(store.abilities().watches().orElseThrow().onEnds(loop::wake));
			toStop.add(() -> loop.stop(LAST_BATCH));
			loops.put(store.backend(), loop);
			loop.start();
		});
	}

	private Duration step(EndRelay relay) {
		if (!relay.relay()) {
			return pollInterval;
		}
		Loop.pause(relay.pause());
		return Duration.ZERO;
	}

	@Override
	public synchronized void stop() {
		for (AutoCloseable part : toStop) {
			try {
				part.close();
			}
			catch (Exception ex) {
				logger.debug("Could not stop listening for the ends of jobs", ex);
			}
		}
		toStop.clear();
		loops.clear();
	}

	/** Returns, by backend, why the ends of jobs cannot be reported at the moment. */
	public Map<String, Throwable> failures() {
		Map<String, Throwable> failures = new HashMap<>();
		loops.forEach((backend, loop) -> Optional.ofNullable(loop.failure())
			.ifPresent((failure) -> failures.put(backend, failure)));
		return failures;
	}

	@Override
	public synchronized boolean isRunning() {
		return !toStop.isEmpty();
	}

	/** The relays stop after the workers, whose last jobs may be children. */
	@Override
	public int getPhase() {
		return DEFAULT_PHASE - 1;
	}

}
