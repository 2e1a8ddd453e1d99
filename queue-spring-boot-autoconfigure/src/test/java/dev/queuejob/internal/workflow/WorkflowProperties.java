package dev.queuejob.internal.workflow;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.support.Limits;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

import static org.assertj.core.api.Assertions.assertThat;

/** The names, ids and records that workflows store. */
class WorkflowProperties {

	@Property(seed = "1", tries = 200)
	void aRecordReadsAsItWasWritten(@ForAll String type, @ForAll String note, @ForAll byte[] value,
			@ForAll int position, @ForAll long startedAt, @ForAll long recordedAt) {
		StepRecord written = new StepRecord(type, note, value, position, startedAt, recordedAt);
		assertThat(StepRecord.of(new JournalEntry("", written.toBytes()))).usingRecursiveComparison()
			.isEqualTo(written);
	}

	@Property(seed = "1")
	void noNameReachesTheEntriesOfAnother(@ForAll @Chars({ '/', '1', '2' }) @StringLength(max = 3) String one,
			@ForAll @Chars({ '/', '1', '2' }) @StringLength(max = 3) String other) {
		assertThat(Step.nameIn(new Step(one, 1, "", Void.class).end())).isEqualTo(one);
		assertThat(Step.signalsOf(one).startsWith(Step.signalsOf(other))).isEqualTo(one.equals(other));
		assertThat(new Step(one, 1, "", Void.class).end().startsWith(Step.endsOf(other))).isEqualTo(one.equals(other));
	}

	@Property(seed = "1", tries = 200)
	void childrenHaveWellFormedIdsThatSortByTheirIndex(@ForAll @IntRange(max = Group.MAX_SIZE - 1) int index) {
		Group group = Group.create();
		assertThat(group.childIds().apply(index)).matches(JobIds::isWellFormed)
			.isLessThan(group.childIds().apply(index + 1));
		assertThat(group.indexOf(group.childIds().apply(index))).isEqualTo(index);
		assertThat(group.outcomesFrom(index)).isLessThan(group.outcomesFrom(index + 1));
		String queue = "q".repeat(Limits.MAX_NAME_LENGTH);
		Watcher watcher = new Watcher.OfChild(
				new Watcher.Membership(new QueueAddress("redis", queue), JobIds.next(), group, 1000), queue,
				(index % 2 == 0) ? index : null);
		assertThat(watcher.toText()).hasSizeLessThan(400);
		assertThat(Watcher.parse(watcher.toText())).isEqualTo(watcher);
		Watcher.OfParent ofParent = Watcher.OfParent.covering(JobIds.next(), new QueueAddress("redis", queue), group,
				index + 1);
		assertThat(ofParent.bound()).isBetween(index + 1, 2 * index + 1);
		assertThat(Watcher.parse(ofParent.toText())).isEqualTo(ofParent);
	}

	@Example
	void anIndexIsFoundWhereAddingItCarries() {
		Group group = new Group("018f0000-0000-7000-8000-0000fffffffe");
		assertThat(group.indexOf(group.childIds().apply(5))).isEqualTo(5);
	}

	@Property(seed = "1", tries = 50)
	void outcomesThatComeInAnyOrderAndTwiceAreReadInOrderUpToTheFirstGap(@ForAll long seed) {
		Random random = new Random(seed);
		Group group = Group.create();
		List<byte[]> outcomes = random.ints(random.nextInt(1, 2500), 0, 20).mapToObj((kind) -> {
			byte[] outcome = new byte[(kind == 19) ? 2000 : kind];
			random.nextBytes(outcome);
			return outcome;
		}).toList();
		int gap = random.nextInt(2 * outcomes.size());
		List<NavigableMap<Integer, byte[]>> reports = Stream.<NavigableMap<Integer, byte[]>>generate(TreeMap::new)
			.limit(random.nextInt(1, 30))
			.toList();
		IntStream.range(0, outcomes.size())
			.filter((index) -> index != gap)
			.forEach((index) -> random.ints(random.nextInt(1, 3), 0, reports.size())
				.forEach((report) -> reports.get(report).put(index, outcomes.get(index))));
		Map<String, JournalEntry> journal = new TreeMap<>();
		reports.stream()
			.flatMap((report) -> new Outcomes(report).split().stream())
			.map((part) -> part.toEntry(group))
			.forEach((entry) -> journal.putIfAbsent(entry.name(), entry));
		assertThat(Outcomes.inOrder(journal.values().iterator())).toIterable()
			.containsExactlyElementsOf(outcomes.subList(0, Math.min(gap, outcomes.size())));
		assertThat(Outcomes.failuresAmong(outcomes.size(), journal.values().iterator()))
			.isEqualTo((gap < outcomes.size()) ? OptionalInt.empty()
					: OptionalInt.of((int) outcomes.stream().filter((each) -> each.length == 0).count()));
	}

}
