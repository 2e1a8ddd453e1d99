package dev.queuejob.internal.store.redis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.JobWatches;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Wakeups;

/**
 * Watchers and their ends, under the hash tag of their job's queue. A node remembers the
 * queues that have had watchers, so it goes on while the master of that list is away.
 */
final class RedisWatches implements JobWatches {

	/** Stands in for a queue in the key that lists the queues that have had watchers. */
	static final String ALL_WATCHED = RedisConsumerRegistry.ALL + "~watched";

	/** Makes a queue's name into one that no worker has, for a wake-up. */
	private static final String ENDS = "~ends";

	private static final Script SCAN = new Script("watches/scan");

	private static final Script POLL = new Script("watches/poll");

	private static final Script CLAIM = new Script("watches/claim");

	private static final Script ACKNOWLEDGE = new Script("watches/acknowledge");

	private final Keyspace keyspace;

	private final Set<String> knownQueues = ConcurrentHashMap.newKeySet();

	RedisWatches(Keyspace keyspace) {
		this.keyspace = keyspace;
		knownQueues.add(ALL_WATCHED);
	}

	static Signal signalOfEnds(String queue) {
		return Signal.ready(queue + ENDS);
	}

	@Override
	public void forEachEnd(String queue, Consumer<JobEnd> action) {
		String cursor = "0";
		do {
			Reply page = keyspace.run(SCAN, queue, new Arguments().text(cursor));
			Reply reports = page.array(1);
			for (int i = 0; i < reports.size(); i += 2) {
				EndReport.read(queue, reports.text(i), reports.bytes(i + 1)).forEach(action);
			}
			cursor = page.text(0);
		}
		while (!cursor.equals("0"));
	}

	@Override
	public List<JobEnd> claimEnds(Duration lease) {
		List<String> queues = queuesWithEnds();
		// In a fixed order, one busy queue would keep the others waiting.
		Collections.shuffle(queues);
		List<JobEnd> ends = new ArrayList<>();
		int bytes = 0;
		for (int q = 0; q < queues.size() && ends.size() < MOST_ENDS && bytes < Batches.MAX_BYTES; q++) {
			String queue = queues.get(q);
			Arguments arguments = new Arguments().duration(lease)
				.number(MOST_ENDS - ends.size())
				.number(Batches.MAX_BYTES - bytes);
			Reply reports = keyspace.shards()
				.unlessAway(() -> keyspace.attempt(CLAIM, queue, arguments), () -> new Reply(List.of()));
			for (int i = 0; i < reports.size(); i += 2) {
				ends.addAll(EndReport.read(queue, reports.text(i), reports.bytes(i + 1)));
				bytes += reports.bytes(i + 1).length;
			}
		}
		return ends;
	}

	/** Looks at the known queues and the list of queues, and then at any new in that. */
	private List<String> queuesWithEnds() {
		knownQueues.addAll(keyspace.watchedQueues().ownNames());
		List<String> withEnds = new ArrayList<>();
		Set<String> seen = new HashSet<>();
		Shards shards = keyspace.shards();
		while (!seen.containsAll(knownQueues)) {
			shards.forEachGroup(knownQueues.stream().filter(seen::add).toList(),
					(group) -> shards.succeedsUnlessAway(() -> look(group, withEnds)));
		}
		return withEnds;
	}

	private void look(List<String> group, List<String> withEnds) {
		Reply sightings = keyspace.attemptOnAll(POLL, group);
		for (int i = 0; i < group.size(); i++) {
			if (sightings.array(i).flag(0)) {
				withEnds.add(group.get(i));
			}
			knownQueues.addAll(sightings.array(i).array(1).texts());
		}
	}

	/** A report of which only some ends are acknowledged comes again whole. */
	@Override
	public void acknowledge(List<JobEnd> ends) {
		Map<String, Arguments> namesByQueue = new HashMap<>();
		ends.stream()
			.collect(Collectors.groupingBy((end) -> (EndReport) end.receipt(), Collectors.counting()))
			.forEach((report, count) -> {
				if (count >= report.size()) {
					namesByQueue.computeIfAbsent(report.queue(), (queue) -> new Arguments()).text(report.name());
				}
			});
		namesByQueue.forEach((queue, names) -> keyspace.shards()
			.succeedsUnlessAway(() -> keyspace.attempt(ACKNOWLEDGE, queue, names)));
	}

	@Override
	public AutoCloseable onEnds(Runnable callback) {
		Wakeups listener = new Wakeups() {

			@Override
			public void ready(String name) {
				if (name.endsWith(ENDS)) {
					knownQueues.add(name.substring(0, name.length() - ENDS.length()));
					callback.run();
				}
			}

			@Override
			public void changed(String queue) {
				// Only a queue's workers need to know.
			}

		};
		keyspace.signals().add(listener);
		return () -> keyspace.signals().remove(listener);
	}

}
