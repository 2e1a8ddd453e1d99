package dev.queuejob.internal.store.redis;

import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

import dev.queuejob.JobState;
import dev.queuejob.internal.store.DeadLetterBatches;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobScanner;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.ScanPage;
import dev.queuejob.internal.support.JobIds;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/**
 * Finds a page's ids by the narrowest way that the filter allows, and then reads those
 * jobs.
 */
final class RedisScanner implements JobScanner, DeadLetterBatches {

	private static final Script STATUS = new Script("status");

	private static final Script TERMS = new Script("scan/terms");

	private static final Script DEAD = new Script("scan/dead");

	private static final Pattern DEAD_CURSOR = Pattern.compile("\\d{1,18}_[0-9a-f-]{36}");

	private final Keyspace keyspace;

	RedisScanner(Keyspace keyspace) {
		this.keyspace = keyspace;
	}

	@Override
	public Set<JobState> reachableStates() {
		return Set.of(JobState.values());
	}

	/** Release 0.1 noted only the queues that had workers. */
	@Override
	public Set<String> queuesWithJobs() {
		Set<String> queues = new HashSet<>(keyspace.usedQueues().names());
		queues.addAll(new RedisConsumerRegistry(keyspace).names());
		return queues;
	}

	/** Reads the clock of the queue's own master. */
	@Override
	public Instant now(String queue) {
		return Micros.instant(keyspace.run(STATUS, queue, new Arguments()).number(0));
	}

	@Override
	public Changes change(String queue, JobAction action, Set<JobState> states, List<String> ids) {
		return new Changes(new JobChanges(keyspace, queue).apply(action, states, ids), List.of());
	}

	@Override
	public int changeOldest(String queue, JobAction action, Instant diedBy) {
		return new JobChanges(keyspace, queue).applyToOldestDead(action, diedBy);
	}

	@Override
	public ScanPage scan(String queue, JobFilter filter, @Nullable String cursor, int limit) {
		Candidates candidates = candidates(queue, filter, cursor, limit);
		List<String> ids = candidates.ids();
		if (ids.isEmpty()) {
			return new ScanPage(List.of(), candidates.next());
		}
		Page page = new Listing(keyspace, queue).byId(ids.subList(0, Math.min(limit, ids.size())),
				filter.readsContent() ? JobStore.WHOLE_PAYLOAD : 0);
		int read = page.size() - page.remainingIds().size();
		return new ScanPage(page.wholeJobs(queue, candidates.cursorAfter()),
				(read == ids.size()) ? candidates.next() : candidates.cursorAfter().apply(ids.get(read - 1)));
	}

	private Candidates candidates(String queue, JobFilter filter, @Nullable String cursor, int limit) {
		NavigableSet<String> ids = filter.ids();
		if (ids != null) {
			// One more than the limit tells whether a page follows.
			return new Candidates(
					ids.tailSet(idIn(cursor), false).stream().filter(JobIds::isWellFormed).limit(limit + 1L).toList(),
					UnaryOperator.identity(), null);
		}
		if (!filter.terms().isEmpty()) {
			return underTerms(queue, filter, idIn(cursor));
		}
		if (filter.states().equals(Set.of(JobState.DEAD))) {
			return deadLetters(queue, cursor, limit);
		}
		return new RecordScan(cursor).next(keyspace, queue, filter.states());
	}

	private static String idIn(@Nullable String cursor) {
		return (cursor != null) ? Candidates.requireCursor(cursor, JobIds::isWellFormed) : "";
	}

	/** Goes by id. */
	private Candidates underTerms(String queue, JobFilter filter, String after) {
		Reply reply = keyspace.run(TERMS, queue,
				new Arguments().text(after)
					.text(JobRecord.codesOutside(filter.states()))
					.bytes(JobRecord.storedTerms(filter.terms())));
		String horizon = reply.textIfAny(0);
		NavigableSet<String> ids = new TreeSet<>(reply.array(1).texts());
		return new Candidates(List.copyOf((horizon != null) ? ids.headSet(horizon, true) : ids),
				UnaryOperator.identity(), horizon);
	}

	/**
	 * Goes by time of death and then by id, so that retried jobs rejoin their lines in
	 * the order that they left them.
	 */
	private Candidates deadLetters(String queue, @Nullable String cursor, int limit) {
		String[] after = ((cursor != null) ? Candidates.requireCursor(cursor, DEAD_CURSOR.asMatchPredicate()) : "0_")
			.split("_", -1);
		long time = Long.parseLong(after[0]);
		Reply reply = keyspace.run(DEAD, queue, new Arguments().number(time).number(limit));
		Reply found = reply.array(1);
		Map<String, String> cursors = new LinkedHashMap<>();
		String last = null;
		for (int i = 0; i < found.size(); i += 2) {
			String id = found.text(i);
			if (found.number(i + 1) > time || id.compareTo(after[1]) > 0) {
				last = found.number(i + 1) + "_" + id;
				cursors.put(id, last);
			}
		}
		return new Candidates(List.copyOf(cursors.keySet()), (id) -> Objects.requireNonNull(cursors.get(id)),
				reply.flag(0) ? last : null);
	}

}
