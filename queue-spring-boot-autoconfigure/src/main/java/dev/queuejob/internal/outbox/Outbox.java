package dev.queuejob.internal.outbox;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.AfterCommit;
import dev.queuejob.internal.store.JobAction;
import dev.queuejob.internal.store.JobFilter;
import dev.queuejob.internal.store.JobLookup;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.OutboxStore;
import dev.queuejob.internal.store.QueueSelection;
import dev.queuejob.internal.store.RetentionRule;
import dev.queuejob.internal.store.Subscription;
import dev.queuejob.internal.support.Loop;
import dev.queuejob.internal.worker.QueueBinding;
import dev.queuejob.internal.worker.QueuePolicy;
import dev.queuejob.internal.worker.RetryPolicy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.dao.DataAccessException;

/** The queue in the job table where jobs for one other store wait for their commit. */
public final class Outbox {

	/**
	 * The header of an entry that stands for a change to a timer, rather than for a job.
	 * Such an entry also has this text as its tag, by which an erasure finds it.
	 */
	public static final String TIMER_CHANGE = "queue-timer-change";

	/** How long a caller waits for an entry to be relayed. */
	static final Duration RELAY_PATIENCE = Duration.ofSeconds(5);

	private static final Logger logger = LoggerFactory.getLogger(Outbox.class);

	private static final int RELAY_BATCH = 500;

	private static final RetryPolicy FOR_EVER = new RetryPolicy(Integer.MAX_VALUE, Duration.ofMillis(100), 3,
			Duration.ofMinutes(1), 0.2, List.of());

	private static final RetentionRule RETENTION = new RetentionRule(Duration.ofHours(24), 1000, null);

	private final OutboxStore table;

	private final JobStore target;

	private final String queue;

	private final Consumer<NewJob> timerChanges;

	/**
	 * Creates the outbox.
	 * @param timerChanges applies an entry that has the header {@link #TIMER_CHANGE}
	 */
	public Outbox(OutboxStore table, JobStore target, Consumer<NewJob> timerChanges) {
		this.timerChanges = timerChanges;
		this.table = table;
		this.target = target;
		this.queue = "queue-outbox-" + target.backend();
	}

	/** Returns the queue in which jobs wait to be relayed. */
	public String queue() {
		return queue;
	}

	/** Returns the store of that queue. */
	public OutboxStore table() {
		return table;
	}

	/**
	 * Returns whether jobs enqueued now belong to a transaction that the outbox can
	 * share.
	 */
	public boolean joinsCurrentTransaction() {
		return table.joinsCurrentTransaction();
	}

	/**
	 * Returns whether going straight to the store would overtake a job with the same key,
	 * or a journal entry for the job that this one replaces.
	 */
	public boolean holdsPredecessorOf(NewJob job) {
		String line = Envelope.lineOf(job);
		if (line == null || job.turnKey() == null) {
			return false;
		}
		NewJob.Key key = job.key();
		return table.lastInLine(queue, line).isPresent()
				|| (key != null && (unresolved(job.queue(), key.value()).isPresent()
						|| (key.replaces() && holdsLine(job.queue(), OutboxAppend.orderKeyForHolderOf(key.value())))));
	}

	/**
	 * Returns whether adding straight to a job's journal would overtake an entry for it,
	 * or its replacement.
	 */
	public boolean holdsChangeTo(JobInfo job) {
		return holdsLine(job.queue(), OutboxAppend.orderKeyFor(job)) || unresolved(job.queue(), job.key()).isPresent();
	}

	private boolean holdsLine(String targetQueue, String orderKey) {
		return table.lastInLine(queue, Envelope.line(targetQueue, orderKey)).isPresent();
	}

	private Optional<String> unresolved(String targetQueue, @Nullable String key) {
		return (key == null) ? Optional.empty()
				: target.abilities()
					.directory()
					.flatMap((lookup) -> new OutboxLookup(table, queue, lookup).unresolved(targetQueue, key));
	}

	/** Returns the entries to store in the {@link #table()}, for the relay to pass on. */
	public List<NewJob> entriesFor(List<NewJob> jobs) {
		return jobs.stream()
			.flatMap((job) -> Stream.concat(KeyPointer.to(job, queue).stream(), Stream.of(Envelope.wrap(job, queue))))
			.toList();
	}

	/**
	 * Stores a job in the caller's transaction, where it merges with that transaction's
	 * earlier job of the same key. The relay takes them one at a time, so the first could
	 * otherwise finish before the next arrives.
	 * @param transaction tells the transaction from all others
	 * @return the id of the entry that stands for the job
	 */
	public String mergeInTransaction(NewJob job, String transaction) {
		NewJob entry = Envelope.wrap(job, queue);
		NewJob.Key key = job.key();
		String id = table
			.enqueue(List.of((key == null) ? entry : entry
				.withKey(new NewJob.Key(transaction + " " + Envelope.line(job.queue(), key.value()), key.replaces()))))
			.get(0);
		KeyPointer.to(job.withId(id), queue).ifPresent((pointer) -> table.enqueue(List.of(pointer)));
		return id;
	}

	/** {@linkplain #send Sends} an entry to a job's journal. */
	public void append(JobInfo job, String prefix, byte[] value) {
		String predecessorId = unresolved(job.queue(), job.key()).orElse(null);
		send(new OutboxAppend(job.queue(), job.id(), predecessorId, prefix, value).asJob()
			.withOrderKey(OutboxAppend.orderKeyFor(job)));
	}

	/**
	 * Stores an entry that has an order key. After the commit the relay gets a moment to
	 * pass it on, so that the caller then sees its effect.
	 */
	public void send(NewJob entry) {
		table.enqueue(entriesFor(List.of(entry)));
		RelayDeadline deadline = RelayDeadline.current();
		AfterCommit.write(() -> {
			awaitRelayOf(entry, deadline.remaining());
			return true;
		}, () -> true);
	}

	private void awaitRelayOf(NewJob entry, Duration limit) {
		if (limit.isNegative()) {
			return;
		}
		try {
			Loop.waitUntil(() -> !holdsPredecessorOf(entry), limit);
		}
		catch (DataAccessException ex) {
			logger.debug("Not waiting for the relay, which gets the committed entry anyway", ex);
		}
	}

	/** Returns a look-up that also sees the jobs that are still here. */
	public JobLookup before(JobLookup lookup) {
		return new OutboxLookup(table, queue, lookup);
	}

	/**
	 * Does a selection's action to the jobs that are still here, and returns how many it
	 * changed.
	 */
	public long apply(Predicate<String> targetQueues, JobFilter filter, JobAction action) {
		return new OutboxSelection(table, queue, targetQueues, filter).apply(action);
	}

	/** Deletes what is left here of jobs that have been relayed. */
	public void erase(List<String> ids) {
		new QueueSelection(table, queue, JobFilter.ALL).change(JobAction.DELETE, JobAction.DELETE.states(), ids);
	}

	QueueBinding relay(Duration lease, Duration pollInterval) {
		// A job in transit must not end as a dead letter, as crashes could have made it.
		table.retryDead(queue);
		// Other nodes' relays would only compete with this one for its entries.
		table.wakeOnlyThisNodeFor(queue);
		Subscription subscription = new Subscription(queue, 2, RELAY_BATCH, lease, null, null, null);
		return new QueueBinding(new QueuePolicy(subscription, pollInterval, FOR_EVER, RETENTION), table,
				new Relay(table, target, timerChanges), null);
	}

	/**
	 * Returns whether jobs are about to be relayed, as opposed to waiting out a failure.
	 */
	boolean isBusy() {
		Map<JobState, Long> counts = table.status(queue, 1).counts();
		return Stream.of(JobState.READY, JobState.RUNNING).anyMatch((state) -> counts.getOrDefault(state, 0L) > 0);
	}

}
