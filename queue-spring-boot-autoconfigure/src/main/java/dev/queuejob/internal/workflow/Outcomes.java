package dev.queuejob.internal.workflow;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.zip.CRC32;

import dev.queuejob.internal.store.JournalEntry;

/**
 * The outcomes of some children of a group, which share an entry in their parent's
 * journal. An outcome is a child's encoded result, or empty if it has not succeeded.
 * <p>
 * An entry is named after its first child, and holds either one large outcome, or small
 * ones of a single block of children. So reading them in order keeps at most a block's
 * small outcomes in memory.
 *
 * @param byIndex the outcomes by the positions of their children's requests
 */
record Outcomes(NavigableMap<Integer, byte[]> byIndex) {

	static final int BLOCK = 1000;

	private static final int LARGE = 1024;

	/** Cuts these outcomes into those that can share an entry, always in the same way. */
	List<Outcomes> split() {
		List<Outcomes> parts = new ArrayList<>();
		NavigableMap<Integer, byte[]> small = byIndex;
		if (byIndex.values().stream().anyMatch((outcome) -> outcome.length > LARGE)) {
			small = new TreeMap<>(byIndex);
			small.values().removeIf((outcome) -> outcome.length > LARGE);
			byIndex.keySet()
				.stream()
				.filter(Predicate.not(small::containsKey))
				.forEach((index) -> parts.add(new Outcomes(byIndex.subMap(index, true, index, true))));
		}
		Integer first = small.ceilingKey(0);
		while (first != null) {
			int nextBlock = (first / BLOCK + 1) * BLOCK;
			parts.add(new Outcomes(small.subMap(first, true, nextBlock, false)));
			first = small.ceilingKey(nextBlock);
		}
		return parts;
	}

	/** The checksum tells apart entries that begin with a child which has ended twice. */
	JournalEntry toEntry(Group group) {
		ByteBuffer bytes = ByteBuffer
			.allocate(byIndex.values().stream().mapToInt((outcome) -> 2 * Integer.BYTES + outcome.length).sum());
		byIndex.forEach((index, outcome) -> bytes.putInt(index).putInt(outcome.length).put(outcome));
		CRC32 checksum = new CRC32();
		checksum.update(bytes.array());
		return new JournalEntry(group.outcomesFrom(byIndex.firstKey()) + "/" + Long.toHexString(checksum.getValue()),
				bytes.array());
	}

	static Outcomes of(JournalEntry entry) {
		NavigableMap<Integer, byte[]> byIndex = new TreeMap<>();
		read(entry, byIndex::put);
		return new Outcomes(byIndex);
	}

	private static void read(JournalEntry entry, BiConsumer<Integer, byte[]> each) {
		for (ByteBuffer bytes = ByteBuffer.wrap(entry.value()); bytes.hasRemaining();) {
			int index = bytes.getInt();
			byte[] outcome = new byte[bytes.getInt()];
			bytes.get(outcome);
			each.accept(index, outcome);
		}
	}

	/**
	 * Returns how many of a group's children have not succeeded, if all have ended. A
	 * child's first outcome counts, as it does {@linkplain #inOrder in order}.
	 */
	static OptionalInt failuresAmong(int size, Iterator<JournalEntry> entries) {
		BitSet ended = new BitSet(size);
		int failed = 0;
		while (entries.hasNext()) {
			for (ByteBuffer bytes = ByteBuffer.wrap(entries.next().value()); bytes.hasRemaining();) {
				int index = bytes.getInt();
				int length = bytes.getInt();
				bytes.position(bytes.position() + length);
				failed += (length == 0 && index < size && !ended.get(index)) ? 1 : 0;
				ended.set(index);
			}
		}
		return (ended.nextClearBit(0) >= size) ? OptionalInt.of(failed) : OptionalInt.empty();
	}

	/**
	 * Gives a group's outcomes in the order of their children, until one is missing.
	 * @param entries all of the group's, in the order of their names
	 */
	static Iterator<byte[]> inOrder(Iterator<JournalEntry> entries) {
		return new Iterator<>() {

			private final Map<Integer, byte[]> ahead = new HashMap<>();

			private int next;

			private int lastFirst = -1;

			@Override
			public boolean hasNext() {
				while (!ahead.containsKey(next) && lastFirst <= next && entries.hasNext()) {
					JournalEntry entry = entries.next();
					lastFirst = ByteBuffer.wrap(entry.value()).getInt();
					read(entry, (index, outcome) -> {
						if (index >= next) {
							ahead.putIfAbsent(index, outcome);
						}
					});
				}
				return ahead.containsKey(next);
			}

			@Override
			public byte[] next() {
				if (!hasNext()) {
					throw new NoSuchElementException();
				}
				return Objects.requireNonNull(ahead.remove(next++));
			}

		};
	}

}
