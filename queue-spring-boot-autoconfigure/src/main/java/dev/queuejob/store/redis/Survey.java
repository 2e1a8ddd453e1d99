package dev.queuejob.store.redis;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import dev.queuejob.store.Outlook;
import dev.queuejob.support.Limits;
import org.jspecify.annotations.Nullable;

/** Looks at many queues at once, and then moves on a batch of what is overdue in each. */
final class Survey {

	private static final Script SURVEY = new Script("survey");

	private static final Script PROMOTE = new Script("promote");

	private static final Script RECOVER = new Script("recover");

	private final Keyspace keyspace;

	Survey(Keyspace keyspace) {
		this.keyspace = keyspace;
	}

	Map<String, Outlook> of(List<String> queues, boolean judgeLeases) {
		List<Reply> sightings = keyspace.runForEach(SURVEY, queues);
		Map<String, Outlook> outlooks = new HashMap<>();
		for (int i = 0; i < queues.size(); i++) {
			outlooks.put(queues.get(i), act(queues.get(i), sightings.get(i), judgeLeases));
		}
		return outlooks;
	}

	private Outlook act(String queue, Reply seen, boolean judgeLeases) {
		Duration dueIn = seen.durationIfAny(3);
		Duration lapsesIn = judgeLeases ? afterGrace(seen.durationIfAny(4)) : null;
		if (isOver(dueIn)) {
			promote(queue);
		}
		if (isOver(lapsesIn)) {
			keyspace.runAndWake(RECOVER, queue, new Arguments());
		}
		boolean moved = isOver(dueIn) || isOver(lapsesIn);
		Duration next = Stream.of(dueIn, lapsesIn).filter(Objects::nonNull).min(Comparator.naturalOrder()).orElse(null);
		return new Outlook(seen.flag(0) || moved, seen.flag(1), seen.flag(2), moved ? Duration.ZERO : next);
	}

	private @Nullable Duration afterGrace(@Nullable Duration wait) {
		return (wait != null) ? Collections.max(List.of(wait, keyspace.silences().graceLeft())) : null;
	}

	private static boolean isOver(@Nullable Duration wait) {
		return wait != null && wait.compareTo(Duration.ZERO) <= 0;
	}

	/** Makes a batch of due jobs ready, and returns whether it was full. */
	boolean promote(String queue) {
		return keyspace.run(PROMOTE, queue, new Arguments()).number(0) == Limits.MAX_BATCH;
	}

}
