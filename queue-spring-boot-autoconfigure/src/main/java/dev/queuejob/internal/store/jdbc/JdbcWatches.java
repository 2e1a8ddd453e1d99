package dev.queuejob.internal.store.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.JobWatches;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.store.Wakeups;
import dev.queuejob.internal.support.Limits;
import dev.queuejob.internal.support.Micros;

/** Hands out the ends that {@link EndWriter} stores. */
final class JdbcWatches implements JobWatches {

	private final Database database;

	private final Signals signals;

	JdbcWatches(Database database, Signals signals) {
		this.database = database;
		this.signals = signals;
	}

	@Override
	public void forEachEnd(String queue, Consumer<JobEnd> action) {
		List<EndRow> rows = database.onLent((sql) -> sql.query("list-ends", sql.parameters(), EndRow::of));
		for (List<EndRow> batch : Batches.of(rows, EndRow::bytes, Batches.MAX_BYTES)) {
			database.onLent((sql) -> read(sql, "read-ends", batch.stream().map(EndRow::id).toList())).forEach(action);
		}
	}

	@Override
	public List<JobEnd> claimEnds(Duration lease) {
		return database.onLent((sql) -> {
			List<String> ids = firstBatch(
					sql.query("find-ends", sql.parameters().with("max", Limits.MAX_BATCH), EndRow::of));
			return ids.isEmpty() ? List.of() : sql.atomically(() -> claim(sql, ids, lease));
		});
	}

	private static List<String> firstBatch(List<EndRow> rows) {
		List<String> ids = new ArrayList<>();
		int ends = 0;
		long bytes = 0;
		for (EndRow row : rows) {
			ends += row.count();
			if (ends > MOST_ENDS || bytes >= Batches.MAX_BYTES) {
				break;
			}
			bytes += row.bytes();
			ids.add(row.id());
		}
		return ids;
	}

	private static List<JobEnd> claim(SqlSession sql, List<String> ids, Duration lease) {
		List<JobEnd> ends = read(sql, "lock-ends", ids);
		List<String> locked = ends.stream().map((end) -> rowOf(end).id()).distinct().toList();
		if (!locked.isEmpty()) {
			sql.update("lease-ends", sql.parameters().ids(locked).with("lease", Micros.of(lease)));
		}
		return ends;
	}

	private static List<JobEnd> read(SqlSession sql, String statement, List<String> ids) {
		return sql.queryAll(statement, ids, (row, number) -> {
			byte[] content = row.getBytes("content");
			List<StoredEnd> ends = StoredEnd.decode(content);
			EndRow receipt = new EndRow(row.getString("id"), ends.size(), content.length);
			return ends.stream()
				.map((end) -> new JobEnd(end.watcher(), end.jobId(), end.state(), end.result(), receipt))
				.toList();
		}).stream().flatMap(List::stream).toList();
	}

	/**
	 * A row stays, and all of it comes again, unless each of its ends is acknowledged.
	 */
	@Override
	public void acknowledge(List<JobEnd> ends) {
		List<String> ids = ends.stream()
			.collect(Collectors.groupingBy(JdbcWatches::rowOf, Collectors.counting()))
			.entrySet()
			.stream()
			.filter((row) -> row.getValue() == row.getKey().count())
			.map((row) -> row.getKey().id())
			.toList();
		if (!ids.isEmpty()) {
			database.onLent((sql) -> sql.updateAll("delete-ends", ids));
		}
	}

	private static EndRow rowOf(JobEnd end) {
		return (EndRow) end.receipt();
	}

	@Override
	public AutoCloseable onEnds(Runnable callback) {
		Wakeups listener = new Wakeups() {

			@Override
			public void ready(String queue) {
				if (queue.equals(EndWriter.NEW_ENDS.queue())) {
					callback.run();
				}
			}

			@Override
			public void changed(String queue) {
				// Only workers follow queues.
			}

		};
		signals.add(listener);
		return () -> signals.remove(listener);
	}

	/** A row of {@code queue_end}, with the number and the size of its ends. */
	private record EndRow(String id, int count, int bytes) {

		static EndRow of(ResultSet row, int number) throws SQLException {
			return new EndRow(row.getString("id"), row.getInt("end_count"), row.getInt("content_bytes"));
		}

	}

}
