package dev.queuejob.internal.client;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

import dev.queuejob.internal.outbox.Outbox;
import dev.queuejob.internal.store.Abilities;
import dev.queuejob.internal.store.AfterCommit;
import dev.queuejob.internal.store.EndedTransactionTracker;
import dev.queuejob.internal.store.JobLookup;
import dev.queuejob.internal.store.JobStore;
import dev.queuejob.internal.store.NewJob;
import org.jspecify.annotations.Nullable;

import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The way into one store: in the caller's transaction, after it, or at once. */
public final class EnqueueRouter {

	private final JobStore store;

	private final Abilities abilities;

	private final SingleWrites singleWrites;

	private final EnqueueListener listener;

	private final @Nullable Outbox outbox;

	private final LateWrites lateWrites;

	private final ChildWrites childWrites;

	/** Creates the way into a store that takes no jobs from the application. */
	public EnqueueRouter(JobStore store, EnqueueListener listener) {
		this(store, listener, new LateWrites(listener), null);
	}

	/**
	 * Creates the way into a store.
	 * @param outbox takes the jobs of database transactions, if the store cannot
	 */
	public EnqueueRouter(JobStore store, EnqueueListener listener, LateWrites lateWrites, @Nullable Outbox outbox) {
		this.outbox = outbox;
		this.store = store;
		this.abilities = store.abilities();
		this.listener = listener;
		this.lateWrites = lateWrites;
		this.singleWrites = new SingleWrites(store);
		this.childWrites = new ChildWrites(store);
	}

	public JobStore store() {
		return store;
	}

	public Optional<Outbox> outbox() {
		return Optional.ofNullable(outbox);
	}

	/** Returns the way to reach a single job, if the store has one. */
	public Optional<JobLookup> lookup() {
		return abilities.aliases()
			.<JobLookup>map(AliasLookup::new)
			.or(abilities::directory)
			.map((lookup) -> (outbox != null) ? outbox.before(lookup) : lookup);
	}

	/**
	 * Returns the id once its job, if this node has yet to store it, can be looked up.
	 */
	String stored(String id) {
		lateWrites.requireStored(id);
		return id;
	}

	/** Does the same for the latest job with a key. */
	String stored(String queue, String key) {
		lateWrites.requireStored(queue, key);
		return key;
	}

	List<String> send(List<NewJob> jobs) {
		return listener.enqueueing(store, jobs, this::write);
	}

	/** Stores jobs at once, and idempotently by their ids. */
	void sendWithIds(List<NewJob> jobs) {
		listener.enqueueing(store, jobs, (observed) -> {
			observed.forEach(store::check);
			childWrites.write(observed);
			return idsOf(observed);
		});
	}

	private List<String> write(List<NewJob> jobs) {
		jobs.forEach(store::check);
		if (abilities.joinsCurrentTransaction()) {
			lateWrites.awaitPredecessorsOf(jobs);
			jobs.stream()
				.filter((job) -> job.key() != null)
				.forEach((job) -> TransactionEnqueues.current().takeKeyOf(job));
			return store.enqueue(jobs);
		}
		if (outbox != null && outbox.joinsCurrentTransaction()) {
			lateWrites.awaitPredecessorsOf(jobs);
			return jobs.stream().allMatch((job) -> job.key() == null) ? writeTo(outbox, jobs, outbox.table()::enqueue)
					: jobs.stream().map((job) -> merge(outbox, job)).toList();
		}
		if (!TransactionSynchronizationManager.isActualTransactionActive()) {
			lateWrites.awaitPredecessorsOf(jobs);
			return writeNow(jobs);
		}
		if (AfterCommit.isAhead()) {
			TransactionEnqueues.current().defer(store, jobs, (all) -> writeLate(all, false));
			return idsOf(jobs);
		}
		boolean ended = EndedTransactionTracker.isOver();
		return AfterCommit.write(() -> writeLate(jobs, ended), () -> idsOf(jobs));
	}

	private static String merge(Outbox outbox, NewJob job) {
		TransactionEnqueues transaction = TransactionEnqueues.current();
		transaction.takeKeyOf(job);
		return outbox.mergeInTransaction(job, transaction.id());
	}

	private List<String> writeLate(List<NewJob> jobs, boolean fromListener) {
		return lateWrites.write(new LateWrite(store, jobs, (repeat) -> tryLate(jobs, fromListener, repeat)));
	}

	private List<String> writeNow(List<NewJob> jobs) {
		if (outbox != null && jobs.stream().anyMatch(outbox::holdsPredecessorOf)) {
			return writeTo(outbox, jobs, outbox.table()::enqueue);
		}
		return (jobs.size() == 1) ? List.of(singleWrites.write(jobs.get(0))) : store.enqueue(jobs);
	}

	/**
	 * A listener's jobs go through the outbox, as its transaction's would have, and so do
	 * those that the store has failed to take. There they outlast this JVM.
	 */
	private List<String> tryLate(List<NewJob> jobs, boolean fromListener, boolean repeat) {
		if (outbox != null && (fromListener || repeat || jobs.stream().anyMatch(outbox::holdsPredecessorOf))) {
			return writeTo(outbox, jobs, outbox.table()::enqueueDeferred);
		}
		return abilities.aliases().map((aliases) -> aliases.enqueueDeferred(jobs)).orElseGet(() -> store.enqueue(jobs));
	}

	private static List<String> writeTo(Outbox outbox, List<NewJob> jobs, Consumer<List<NewJob>> write) {
		write.accept(outbox.entriesFor(jobs));
		return idsOf(jobs);
	}

	private static List<String> idsOf(List<NewJob> jobs) {
		return jobs.stream().map(NewJob::id).toList();
	}

}
