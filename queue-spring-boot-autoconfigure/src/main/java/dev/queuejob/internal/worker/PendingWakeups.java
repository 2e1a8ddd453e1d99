package dev.queuejob.internal.worker;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.Wakeups;

/** What the store's wake-ups have said since the dispatcher last acted on them. */
final class PendingWakeups implements Wakeups {

	private final Map<String, AtomicBoolean> mayHaveJobs;

	private final Runnable wakeDispatcher;

	private final Set<String> changed = ConcurrentHashMap.newKeySet();

	PendingWakeups(List<QueueBinding> queues, Runnable wakeDispatcher) {
		this.mayHaveJobs = queues.stream()
			.collect(Collectors.toMap(QueueBinding::name, (queue) -> new AtomicBoolean()));
		this.wakeDispatcher = wakeDispatcher;
	}

	@Override
	public void ready(String queue) {
		AtomicBoolean flag = mayHaveJobs.get(queue);
		if (flag != null) {
			flag.set(true);
			wakeDispatcher.run();
		}
	}

	@Override
	public void changed(String queue) {
		if (mayHaveJobs.containsKey(queue)) {
			changed.add(queue);
			wakeDispatcher.run();
		}
	}

	/** Called when a queue runner has room for more jobs. */
	void wanted(String queue) {
		if (mayHaveJobs(queue).get()) {
			wakeDispatcher.run();
		}
	}

	AtomicBoolean mayHaveJobs(String queue) {
		return Objects.requireNonNull(mayHaveJobs.get(queue));
	}

	boolean isPollWanted() {
		return !changed.isEmpty();
	}

	/** Returns whether a wake-up has asked for a poll of the queue, and forgets it. */
	boolean takeChange(String queue) {
		return changed.remove(queue);
	}

}
