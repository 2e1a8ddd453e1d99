package dev.queuejob.store.redis;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.queuejob.store.Batches;

/** The queues of a namespace that workers have announced. */
final class Roster {

	/** The hash tag of what belongs to no queue. It is not a valid name for one. */
	private static final String ALL = "_all";

	private static final Script ANNOUNCE = new Script("announce");

	private static final Script ROSTER = new Script("roster");

	private final Keyspace keyspace;

	Roster(Keyspace keyspace) {
		this.keyspace = keyspace;
	}

	void announce(Set<String> queues, Duration validFor) {
		for (List<String> batch : Batches.of(List.copyOf(queues))) {
			Arguments arguments = new Arguments().duration(validFor);
			batch.forEach(arguments::text);
			keyspace.run(ANNOUNCE, ALL, arguments);
		}
	}

	Set<String> names() {
		Reply names = keyspace.run(ROSTER, ALL, new Arguments());
		return IntStream.range(0, names.size()).mapToObj(names::text).collect(Collectors.toSet());
	}

	boolean isConsumed(String queue) {
		return keyspace.run(ROSTER, ALL, new Arguments().text(queue)).flag(0);
	}

}
