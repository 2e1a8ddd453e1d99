package dev.queuejob.internal.store.jdbc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.KeyedBatchStore;
import dev.queuejob.internal.store.NewJob;
import org.jspecify.annotations.Nullable;

/** Writes new jobs, and settles who holds their keys. */
final class Inserts {

	private static final int IDS_WORTH_A_PROBE = 100;

	private final Database database;

	private final SqlSession sql;

	private final JobLock lock;

	private final JobWriter writer;

	Inserts(Database database, SqlSession sql) {
		this.lock = new JobLock(database, sql);
		this.database = database;
		this.sql = sql;
		this.writer = new JobWriter(sql);
	}

	/** Stores all of the jobs or none, and returns the id that stands for each. */
	List<String> insert(List<NewJob> jobs) {
		if (jobs.size() == 1 && writer.insertAtOnce(jobs.get(0))) {
			return List.of(jobs.get(0).id());
		}
		if (takesLocks(jobs)) {
			return sql.atomically(() -> {
				List<String> ids = jobs.stream()
					.map((job) -> (jobs.size() > 1 && writer.insertAtOnce(job)) ? job.id() : insertOne(job))
					.toList();
				passWatchersToHolders(jobs, ids);
				return ids;
			});
		}
		writer.insert(jobs);
		return jobs.stream().map(NewJob::id).toList();
	}

	/**
	 * Does what {@link KeyedBatchStore#enqueueWithoutWaiting} does, on PostgreSQL. It
	 * leaves out a job whose key or whose key's holder is locked, and all but the first
	 * of each key.
	 */
	Map<String, String> insertTogether(List<NewJob> jobs) {
		NewJob first = jobs.get(0);
		if (jobs.size() == 1) {
			return insertAlone(first).map((id) -> Map.of(first.id(), id)).orElse(Map.of());
		}
		return sql.atomically(() -> {
			Map<String, NewJob> byKey = new LinkedHashMap<>();
			jobs.forEach((job) -> byKey.putIfAbsent(keyOf(job).value(), job));
			Set<String> free = Set.copyOf(sql.query("offer-keys",
					keys(first.queue(), byKey.keySet()).ids(byKey.values().stream().map(NewJob::id).toList()),
					SqlSession.ID));
			KeyChanges changes = new KeyChanges(database, sql);
			Map<String, String> ids = new HashMap<>();
			byKey.values().stream().filter((job) -> free.contains(job.id())).forEach((job) -> {
				changes.add(job);
				ids.put(job.id(), job.id());
			});
			byKey.values().removeIf((job) -> free.contains(job.id()));
			lockHolders(first.queue(), byKey.keySet()).forEach((key, holder) -> {
				NewJob job = Objects.requireNonNull(byKey.get(key));
				ids.put(job.id(), changes.resolve(job, holder));
			});
			changes.write();
			return ids;
		});
	}

	/** A unique key is usually free, and a replace key usually has a holder. */
	private Optional<String> insertAlone(NewJob job) {
		Supplier<Optional<String>> asNew = () -> writer.insertAtOnce(job) ? Optional.of(job.id()) : Optional.empty();
		Supplier<Optional<String>> asHeld = () -> lockHolders(job.queue(), Set.of(keyOf(job).value())).values()
			.stream()
			.findFirst()
			.map((holder) -> resolve(job, holder));
		return keyOf(job).replaces() ? sql.atomically(() -> asHeld.get().or(asNew))
				: asNew.get().or(() -> sql.atomically(asHeld));
	}

	/** Returns by key the rows of the holders that it can lock, with their keys. */
	private Map<String, RowSummary> lockHolders(String queue, Set<String> keys) {
		if (keys.isEmpty()) {
			return Map.of();
		}
		return sql
			.query("lock-holders", keys(queue, keys),
					(row, number) -> Map.entry(Objects.requireNonNull(Rows.text(row, "held_key")),
							RowSummary.of(row, number)))
			.stream()
			.collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
	}

	private Parameters keys(String queue, Set<String> keys) {
		return sql.parameters().queue(queue).keys("keys", keys);
	}

	private static NewJob.Key keyOf(NewJob job) {
		return Objects.requireNonNull(job.key());
	}

	/**
	 * Does the same for the jobs whose ids are unknown, and makes the id of each job that
	 * merged an alias of its holder's.
	 */
	List<String> insertOnce(List<NewJob> jobs) {
		Map<String, String> standsFor = new HashMap<>();
		for (List<NewJob> batch : Batches.of(jobs)) {
			sql.queryAll("known-ids", possiblyKnown(batch.stream().map(NewJob::id).toList()),
					(row, number) -> Map.entry(row.getString("id"), row.getString("job_id")))
				.forEach((known) -> standsFor.put(known.getKey(), known.getValue()));
		}
		Set<String> seen = new HashSet<>(standsFor.keySet());
		List<NewJob> unknown = jobs.stream().filter((job) -> seen.add(job.id())).toList();
		List<String> ids = insert(unknown);
		for (int i = 0; i < ids.size(); i++) {
			String id = unknown.get(i).id();
			if (!id.equals(ids.get(i))) {
				standsFor.put(id, ids.get(i));
				sql.update("add-alias", sql.parameters().with("alias", id).with("id", ids.get(i)));
			}
		}
		return jobs.stream().map((job) -> standsFor.getOrDefault(job.id(), job.id())).toList();
	}

	/** Ids that were made together are neighbours, so one probe can rule out many. */
	private List<String> possiblyKnown(List<String> ids) {
		if (ids.size() < IDS_WORTH_A_PROBE) {
			return ids;
		}
		return sql.first("known-between", sql.parameters().between(ids), SqlSession.ID).isPresent() ? ids : List.of();
	}

	/** Returns whether storing the jobs may have to wait for another transaction. */
	static boolean takesLocks(List<NewJob> jobs) {
		return jobs.stream().anyMatch((job) -> job.key() != null);
	}

	private void passWatchersToHolders(List<NewJob> jobs, List<String> ids) {
		Map<String, List<String>> watchersOfHolder = new HashMap<>();
		for (int i = 0; i < jobs.size(); i++) {
			String watcher = jobs.get(i).watcher();
			if (watcher != null && !ids.get(i).equals(jobs.get(i).id())) {
				watchersOfHolder.computeIfAbsent(ids.get(i), (holder) -> new ArrayList<>()).add(watcher);
			}
		}
		new Watchers(sql).add(watchersOfHolder);
	}

	/**
	 * Returns the id that stands for the job. A waiting holder of its key stays locked
	 * until the commit, so it cannot start before the data that the caller wrote for it
	 * is visible.
	 */
	private String insertOne(NewJob job) {
		String holder = (job.key() != null) ? lockKey(writer.row(job)) : job.id();
		if (holder.equals(job.id())) {
			writer.insert(List.of(job));
			return holder;
		}
		// A running holder must not end before it has been given the watcher.
		Optional<RowSummary> held = (job.watcher() != null) ? lock.takeEvenIfRunning(job.queue(), holder)
				: lock.take(job.queue(), holder);
		return resolve(job, held.orElse(null));
	}

	private String resolve(NewJob job, @Nullable RowSummary holder) {
		KeyChanges changes = new KeyChanges(database, sql);
		String id = changes.resolve(job, holder);
		changes.write();
		return id;
	}

	private String lockKey(Parameters job) {
		Optional<String> holder = sql.has("lock-key-at-once") ? sql.first("lock-key-at-once", job, SqlSession.ID)
				: Optional.empty();
		// The clean-up may delete the key between the two statements.
		while (holder.isEmpty()) {
			sql.insertUnlessPresent("offer-key", job);
			holder = sql.first("lock-key", job, SqlSession.ID);
		}
		return holder.get();
	}

}
