package dev.queuejob.internal.workflow;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.support.JobIds;

/**
 * The children of one step: their ids, and the names of their entries in the parent's
 * journal.
 *
 * @param id the id of the first child
 */
record Group(String id) {

	static final int MAX_SIZE = 10_000_000;

	private static final int INDEX_DIGITS = 8;

	/** A UUID's variant, and a clear bit into which adding an index can carry. */
	private static final int FIXED_BITS = 3;

	/**
	 * Returns a group whose ids sort as if they were made now. Their lower half is
	 * random, since the JVM's next ids follow on from its last.
	 */
	static Group create() {
		long random = UUID.randomUUID().getLeastSignificantBits() << FIXED_BITS >>> FIXED_BITS;
		return new Group(
				new UUID(UUID.fromString(JobIds.next()).getMostSignificantBits(), Long.MIN_VALUE | random).toString());
	}

	/** Returns what gives a child's id for its index. */
	IntFunction<String> childIds() {
		UUID first = UUID.fromString(id);
		return (index) -> new UUID(first.getMostSignificantBits(), first.getLeastSignificantBits() + index).toString();
	}

	/** Returns the index of the child that has this id. */
	int indexOf(String childId) {
		return lowestBits(childId) - lowestBits(id);
	}

	private static int lowestBits(String id) {
		return Integer.parseUnsignedInt(id, id.length() - Integer.SIZE / 4, id.length(), 16);
	}

	/** Is the prefix of the {@link Outcomes} of the children that have ended. */
	String outcomes() {
		return prefix("outcome/");
	}

	/** Is the prefix of the outcomes that begin with this child's. */
	String outcomesFrom(int index) {
		return outcomes() + sortable(index);
	}

	/** Is the prefix of one entry for each child that has not succeeded. */
	String failures() {
		return prefix("failure/");
	}

	String failure(int index) {
		return failures() + sortable(index);
	}

	String counters() {
		return prefix("count/");
	}

	String endedCounter() {
		return counters() + "ended";
	}

	String failedCounter() {
		return counters() + "failed";
	}

	/** Reads the counters, by their names. One that is missing stands at zero. */
	Map<String, Integer> countsIn(Journal journal) {
		return journal.page(counters(), "", 2)
			.stream()
			.collect(Collectors.toMap(JournalEntry::name,
					(counter) -> Integer.valueOf(new String(counter.value(), StandardCharsets.US_ASCII))));
	}

	/** Names the step's entry that is written when every child is enqueued. */
	String size() {
		return Step.PREFIX + "size/" + id;
	}

	private String prefix(String part) {
		return "group/" + id + "/" + part;
	}

	private static String sortable(int index) {
		String digits = Integer.toString(index);
		return "0".repeat(INDEX_DIGITS - digits.length()) + digits;
	}

}
