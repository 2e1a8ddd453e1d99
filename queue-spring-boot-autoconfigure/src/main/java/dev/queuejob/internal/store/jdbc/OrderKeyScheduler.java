package dev.queuejob.internal.store.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.support.Limits;

/**
 * Lets one job at a time through for each order key. Enqueueing and finishing know
 * nothing of this: they leave rows that the {@code turn_due} index holds, and one node at
 * a time works through those. So the cost follows the changes, not the backlog behind a
 * key.
 */
final class OrderKeyScheduler {

	private final Database database;

	private final Signals signals;

	OrderKeyScheduler(Database database, Signals signals) {
		this.database = database;
		this.signals = signals;
	}

	/** Deals with one batch of changes, and returns whether there may be more. */
	boolean pass(String queue) {
		List<Signal> news = new ArrayList<>();
		boolean more = database.onOwn((sql) -> sql.atomically(() -> {
			QueueControl.lock(sql, queue);
			List<Change> batch = sql.pick("pick-turn-changes",
					sql.parameters().queue(queue).with("max", Limits.MAX_BATCH),
					(row, number) -> new Change(row.getString("id"), key(row), row.getBoolean("finished"),
							row.getString("state").equals("departed")));
			Map<String, String> keyOfHead = waitingHeads(sql, batch);
			List<Head> heads = lock(sql, keyOfHead);
			heads.forEach((head) -> keyOfHead.remove(head.id()));
			// A line whose first job the application has locked or moved keeps its marks.
			Set<String> putOff = Set.copyOf(keyOfHead.values());
			Set<String> heldBack = holdBackReplacements(sql, heads);
			admit(sql, heads.stream().filter((head) -> !heldBack.contains(head.id())).toList(),
					(due) -> news.add(new Signal(queue, due)));
			List<Change> done = batch.stream()
				.filter((change) -> !putOff.contains(change.key()) && !heldBack.contains(change.id()))
				.toList();
			update(sql, "delete-jobs", done, Change::departed);
			update(sql, "leave-line", done, (change) -> change.finished() && !change.departed());
			update(sql, "join-line", done, (change) -> !change.finished());
			return batch.size() == Limits.MAX_BATCH && !done.isEmpty();
		}));
		news.forEach(signals::send);
		return more;
	}

	/**
	 * Returns, with its key, the first unfinished job of each changed line, unless it has
	 * its turn already.
	 */
	private static Map<String, String> waitingHeads(SqlSession sql, List<Change> batch) {
		Map<String, String> keyOfHead = new HashMap<>();
		if (!batch.isEmpty()) {
			Collection<String> onePerKey = batch.stream()
				.collect(Collectors.toMap(Change::key, Change::id, (one, other) -> one))
				.values();
			sql.query("waiting-heads", sql.parameters().ids(onePerKey),
					(row, number) -> Map.entry(row.getString("id"), key(row)))
				.forEach((head) -> keyOfHead.put(head.getKey(), head.getValue()));
		}
		return keyOfHead;
	}

	/** Locks those heads that are free and still in the same line. */
	private static List<Head> lock(SqlSession sql, Map<String, String> keyOfHead) {
		if (keyOfHead.isEmpty()) {
			return List.of();
		}
		return sql
			.query("lock-heads", sql.parameters().ids(keyOfHead.keySet()),
					(row, number) -> new Head(row.getString("id"), key(row), row.getBoolean("keyed"),
							row.getBoolean("is_due")))
			.stream()
			.filter((head) -> head.key().equals(keyOfHead.get(head.id())))
			.toList();
	}

	/**
	 * Returns the heads that must wait for a job that they have replaced, which may stand
	 * in another line or in none.
	 */
	private static Set<String> holdBackReplacements(SqlSession sql, List<Head> heads) {
		List<String> keyed = heads.stream().filter(Head::keyed).map(Head::id).toList();
		Set<String> heldBack = keyed.isEmpty() ? Set.of()
				: Set.copyOf(sql.query("behind-replaced", sql.parameters().ids(keyed), SqlSession.ID));
		if (!heldBack.isEmpty()) {
			sql.updateSoon("hold-back", sql.parameters().ids(heldBack));
		}
		return heldBack;
	}

	/** Gives jobs their turn, and tells whether they are due. */
	private static void admit(SqlSession sql, List<Head> heads, Consumer<Boolean> onAdmitted) {
		heads.stream()
			.collect(Collectors.groupingBy(Head::due, Collectors.mapping(Head::id, Collectors.toList())))
			.forEach((due, ids) -> {
				sql.updateSoon("take-turn",
						sql.parameters().ids(ids).with("state", (due ? RowState.READY : RowState.SCHEDULED).stored()));
				onAdmitted.accept(due);
			});
	}

	private static String key(ResultSet row) throws SQLException {
		return Objects.requireNonNull(Rows.text(row, "turn_key"));
	}

	private static void update(SqlSession sql, String statement, List<Change> changes, Predicate<Change> chosen) {
		List<String> ids = changes.stream().filter(chosen).map(Change::id).toList();
		if (!ids.isEmpty()) {
			sql.updateSoon(statement, sql.parameters().ids(ids));
		}
	}

	/**
	 * A row that has joined a line, has finished in it, or stands for a job that moved.
	 */
	private record Change(String id, String key, boolean finished, boolean departed) {
	}

	private record Head(String id, String key, boolean keyed, boolean due) {
	}

}
