package dev.queuejob.internal.timer;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import dev.queuejob.internal.store.Due;
import dev.queuejob.internal.store.DueRecords;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.RecordChange;
import dev.queuejob.internal.store.RecordSnapshot;
import dev.queuejob.internal.store.RecordStore;
import dev.queuejob.internal.store.StoredRecord;
import dev.queuejob.internal.support.Limits;
import org.jspecify.annotations.Nullable;

/**
 * Keeps timers as records, on any backend. An annotated timer has a queue of its own, and
 * is that queue's unnamed record.
 *
 * @param records where they are kept
 */
public record TimerStore(RecordStore records) {

	/**
	 * The pause when all that is due is being changed by another node or a transaction.
	 */
	private static final Duration AFTER_LOST_RACE = Duration.ofMillis(50);

	public static TimerStore of(JobStore store) {
		return new TimerStore(store.abilities().records().orElseThrow());
	}

	/** Reads the clock that timers go by. */
	public Instant now() {
		return records.now();
	}

	/** Stores a timer unless its queue has one with that name. */
	public void add(StoredRecord timer) {
		records.add(timer);
	}

	/** Reads the annotated timers of these queues in one call. */
	public List<StoredRecord> ownTimers(Set<String> queues) {
		return records.unnamed(queues);
	}

	/**
	 * Applies a rule to one timer, due or not.
	 * @return {@code false} if there is no such timer
	 */
	public boolean revise(String queue, String name, TimerRule rule) {
		while (true) {
			Optional<RecordSnapshot> seen = records.getForChange(queue, name);
			if (seen.flatMap((timer) -> changeOf(timer, rule)).map(records::compareAndSet).orElse(true)) {
				return seen.isPresent();
			}
		}
	}

	/**
	 * Applies a rule to a batch of the queues' timers that need attention.
	 * @return how soon to call again, or {@code null} if the queues have no timers
	 */
	public @Nullable Duration reviseDue(Set<String> queues, TimerRule rule) {
		DueRecords due = records.due(queues);
		if (due.records().isEmpty()) {
			return due.moreIn();
		}
		long readAt = System.nanoTime();
		List<RecordChange> changes = due.records().stream().flatMap((seen) -> changeOf(seen, rule).stream()).toList();
		int stored = changes.isEmpty() ? 0 : records.compareAndSetEach(changes);
		if (stored < due.records().size()) {
			return (stored > 0) ? Duration.ZERO : AFTER_LOST_RACE;
		}
		Duration next = Stream
			.concat(Stream.ofNullable(due.moreIn()),
					changes.stream().map((change) -> Duration.between(change.seen().now(), change.next().checkAt())))
			.min(Comparator.naturalOrder())
			.orElseThrow();
		return Limits.notNegative(next.minusNanos(System.nanoTime() - readAt));
	}

	private static Optional<RecordChange> changeOf(RecordSnapshot seen, TimerRule rule) {
		return Optional.ofNullable(rule.apply(seen))
			.map((change) -> new RecordChange(seen, change.timer(), (change.tickAt() != null)
					? tick(change.timer(), change.tickAt()).withHeaders(change.tickHeaders()) : null));
	}

	private static NewJob tick(StoredRecord timer, Instant dueAt) {
		return NewJob.of(timer.queue(), timer.payload())
			.withId(Objects.requireNonNull(timer.lastJobId()))
			.withDue(Due.at(dueAt));
	}

}
