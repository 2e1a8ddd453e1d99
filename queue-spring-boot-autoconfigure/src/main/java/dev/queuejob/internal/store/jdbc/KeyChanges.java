package dev.queuejob.internal.store.jdbc;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

import dev.queuejob.internal.store.JobHeaders;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.StoredJson;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of new jobs that have keys, and writes that in a few statements.
 * Their keys differ, and the transaction has locked them.
 */
final class KeyChanges {

	private final Database database;

	private final SqlSession sql;

	private final JobWriter writer;

	private final List<NewJob> added = new ArrayList<>();

	private final List<NewJob> takeovers = new ArrayList<>();

	private final List<NewJob> replacements = new ArrayList<>();

	/** Deleted by whole keys, since on MySQL a range would lock out new jobs' entries. */
	private final List<Parameters> oldTerms = new ArrayList<>();

	KeyChanges(Database database, SqlSession sql) {
		this.database = database;
		this.sql = sql;
		this.writer = new JobWriter(sql);
	}

	/** Adds a job that already holds its key. */
	void add(NewJob job) {
		added.add(job);
	}

	/**
	 * Returns the id of the job that the key is to stand for.
	 * @param holder the row of the key's holder, unless that is gone
	 */
	String resolve(NewJob job, @Nullable RowSummary holder) {
		if (holder != null && holder.id().equals(job.id())) {
			// An earlier try has stored it.
			return job.id();
		}
		boolean replaces = Objects.requireNonNull(job.key()).replaces();
		if (holder == null || holder.state().isFinished()
				|| (replaces ? holder.state() == RowState.RUNNING : holder.expired())) {
			if (holder != null && holder.state() == RowState.RUNNING) {
				sql.insertUnlessPresent("note-replaced", writer.row(job).with("id", holder.id()));
			}
			takeovers.add(job);
			add(job);
			return job.id();
		}
		if (replaces) {
			clear(holder, job.withId(holder.id()));
			replacements.add(job.withId(holder.id()));
		}
		return holder.id();
	}

	void write() {
		update("take-key", takeovers.stream().map(writer::row).toList());
		writer.insert(added);
		update("replace-job", replacements.stream().map(writer::row).toList());
		update("delete-term", oldTerms);
		writer.index(replacements);
	}

	private void update(String statement, List<Parameters> rows) {
		if (sql.dialect() == Dialect.POSTGRESQL && rows.size() > 1) {
			sql.updateEach(statement, rows);
		}
		else {
			rows.forEach((row) -> sql.update(statement, row));
		}
	}

	/**
	 * Removes what a job loses when it is replaced. One whose order key changes moves to
	 * the end of its new line.
	 */
	private void clear(RowSummary old, NewJob job) {
		if (!Objects.equals(old.turnKey(), job.turnKey())) {
			new JobEraser(sql, job.queue()).noteDepartures(List.of(old));
			sql.update("move-to-line", writer.row(job));
		}
		for (long term : JobHeaders.indexTerms(StoredJson.headers(old.headers()))) {
			oldTerms.add(sql.parameters().with("id", job.id()).with("term", term));
		}
		if (old.expires()) {
			sql.update("delete-expiry", sql.parameters().with("id", job.id()));
		}
		if (old.mayHaveEntries()) {
			clearJournal(job);
		}
	}

	/**
	 * Deletes by whole keys, and looks past the snapshot of a caller's transaction.
	 */
	private void clearJournal(NewJob job) {
		JournalRows journal = new JournalRows(sql);
		Set<String> names = new HashSet<>(journal.names(job.queue(), job.id()));
		if (database.isCallersTransaction(sql)) {
			names.addAll(database.onOwn((own) -> new JournalRows(own).names(job.queue(), job.id())));
		}
		journal.delete(job.queue(), job.id(), names);
	}

}
