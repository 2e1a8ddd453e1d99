package dev.queuejob.internal.store;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * What a store can do beyond {@link JobStore}. It is resolved once, when the store is
 * created, so that no caller tests a store's type.
 *
 * @param directory reaches single jobs
 * @param scanner reads and changes jobs by a filter
 * @param sequentialScanner does so only by reading a whole queue
 * @param deadLetterBatches changes dead letters without reading them
 * @param overrides keeps a concurrency that is set at run time
 * @param journal keeps entries for each job
 * @param transactionalJournal does so in the application's transactions
 * @param watches reports the ends of jobs
 * @param tenants lets tenants take turns
 * @param aliases takes jobs whose ids the caller already has
 * @param keyedBatches takes the keys of many jobs in one write
 * @param relayTarget takes keyed jobs from an outbox
 * @param transactions joins the application's transactions
 * @param outbox holds jobs on their way to another store
 * @param consumers knows which queues exist and are consumed
 * @param workers knows the nodes that work on each queue
 * @param trimming deletes old finished jobs
 * @param health has facts for the health endpoint
 * @param records keeps small records, such as timers
 * @param recordDirectory keeps any number of named records
 * @param recordShards keeps records on several servers
 * @param tickOutcomes remembers how the last job of each record ended
 */
public record Abilities(Optional<JobDirectory> directory, Optional<JobScanner> scanner,
		Optional<SequentialScanner> sequentialScanner, Optional<DeadLetterBatches> deadLetterBatches,
		Optional<ConcurrencyOverrides> overrides, Optional<JobJournal> journal,
		Optional<TransactionalJournal> transactionalJournal, Optional<JobWatches> watches,
		Optional<TenantDirectory> tenants, Optional<AliasStore> aliases, Optional<KeyedBatchStore> keyedBatches,
		Optional<RelayTarget> relayTarget, Optional<TransactionalStore> transactions, Optional<OutboxStore> outbox,
		Optional<ConsumerRegistry> consumers, Optional<WorkerDirectory> workers, Optional<Trimmable> trimming,
		Optional<HealthDetails> health, Optional<RecordStore> records, Optional<RecordDirectory> recordDirectory,
		Optional<ShardedRecordStore> recordShards, Optional<TickOutcomes> tickOutcomes) {

	/** Collects the interfaces that a store and its parts, if any, implement. */
	public static Abilities of(JobStore store, @Nullable Object... parts) {
		List<Object> all = Stream.concat(Stream.of(store), Stream.of(parts).filter(Objects::nonNull)).toList();
		return new Abilities(as(all, JobDirectory.class), as(all, JobScanner.class), as(all, SequentialScanner.class),
				as(all, DeadLetterBatches.class), as(all, ConcurrencyOverrides.class), as(all, JobJournal.class),
				as(all, TransactionalJournal.class), as(all, JobWatches.class), as(all, TenantDirectory.class),
				as(all, AliasStore.class), as(all, KeyedBatchStore.class), as(all, RelayTarget.class),
				as(all, TransactionalStore.class), as(all, OutboxStore.class), as(all, ConsumerRegistry.class),
				as(all, WorkerDirectory.class), as(all, Trimmable.class), as(all, HealthDetails.class),
				as(all, RecordStore.class), as(all, RecordDirectory.class), as(all, ShardedRecordStore.class),
				as(all, TickOutcomes.class));
	}

	private static <T> Optional<T> as(List<Object> parts, Class<T> ability) {
		return parts.stream().filter(ability::isInstance).map(ability::cast).findFirst();
	}

	/**
	 * Returns whether the current thread has a transaction that the store can write in.
	 */
	public boolean joinsCurrentTransaction() {
		return transactions.isPresent() && transactions.get().joinsCurrentTransaction();
	}

}
