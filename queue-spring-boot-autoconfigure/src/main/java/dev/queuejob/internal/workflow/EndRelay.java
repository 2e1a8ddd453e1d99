package dev.queuejob.internal.workflow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

import dev.queuejob.JobState;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.JobWatches;
import dev.queuejob.internal.support.Limits;

/**
 * Acts on the ends of one store's watched jobs. It writes children's outcomes to their
 * parents, wakes a parent whose group is complete, and cancels the children of a
 * cancelled parent. All of it can be repeated.
 */
final class EndRelay {

	private static final int TRIES = 6;

	private static final long PAUSE_PER_END = TimeUnit.MICROSECONDS.toNanos(50);

	private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(35);

	private final JobStore store;

	private final JobWatches watches;

	private final Function<String, JobStore> stores;

	private final Duration lease;

	private List<JobWatches.JobEnd> batch = List.of();

	private int triesLeft;

	/**
	 * Prepares the relay.
	 * @param stores gives the store of a backend
	 */
	EndRelay(JobStore store, Function<String, JobStore> stores, Duration lease) {
		this.store = store;
		this.watches = store.abilities().watches().orElseThrow();
		this.stores = stores;
		this.lease = lease;
	}

	/**
	 * Handles one batch, and returns whether there was any. A batch that fails is tried
	 * again in the next few calls. Then it waits for its lease to end, so that it holds
	 * up no other.
	 */
	boolean relay() {
		if (triesLeft == 0) {
			batch = watches.claimEnds(lease);
			if (batch.isEmpty()) {
				return false;
			}
			triesLeft = TRIES;
		}
		triesLeft--;
		handle(batch);
		triesLeft = 0;
		return true;
	}

	/**
	 * Returns the nanoseconds to leave the store alone after a batch. Each batch takes
	 * some twenty calls, which a fast stream of ends should share.
	 */
	long pause() {
		boolean behind = batch.size() > JobWatches.MOST_ENDS - Limits.MAX_BATCH;
		return behind ? 0 : Math.min(batch.size() * PAUSE_PER_END, LONGEST_PAUSE);
	}

	private void handle(List<JobWatches.JobEnd> ends) {
		Map<String, Watcher> watchers = new HashMap<>();
		Map<QueueAddress, List<ChildEnd>> byParentQueue = new HashMap<>();
		Map<Orphans, Map<Group, Integer>> orphans = new HashMap<>();
		for (JobWatches.JobEnd end : ends) {
			Watcher watcher = watchers.computeIfAbsent(end.watcher(), Watcher::parse);
			if (watcher instanceof Watcher.OfChild child) {
				byParentQueue.computeIfAbsent(child.membership().parentQueue(), (queue) -> new ArrayList<>())
					.add(new ChildEnd(child, end));
			}
			else if (watcher instanceof Watcher.OfParent parent
					&& (end.state() == null || end.state() == JobState.CANCELLED)) {
				QueueAddress queue = parent.children();
				orphans
					.computeIfAbsent(new Orphans(stores.apply(queue.backend()), queue.queue(), parent.parentId()),
							(key) -> new HashMap<>())
					.merge(parent.group(), parent.bound(), Math::max);
			}
		}
		byParentQueue
			.forEach((queue,
					children) -> new OutcomeReport(store,
							stores.apply(queue.backend()).abilities().journal().orElseThrow(), queue.queue())
						.write(children));
		orphans.forEach(Orphans::cancel);
		watches.acknowledge(ends);
	}

}
