package dev.queuejob.store.jdbc;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

import dev.queuejob.store.Signal;
import dev.queuejob.store.Signals;
import dev.queuejob.support.Limits;

/**
 * Lets one job at a time through for each order key. Enqueueing and finishing know
 * nothing of this: they leave rows that the {@code turn_due} column marks, and one node
 * at a time works through those. So the cost follows the changes, not the backlog behind
 * a key.
 */
final class Turns {

	private final Database database;

	private final Signals signals;

	Turns(Database database, Signals signals) {
		this.database = database;
		this.signals = signals;
	}

	/** Deals with one batch of changes, and returns whether there may be more. */
	boolean pass(String queue) {
		List<Signal> news = new ArrayList<>();
		int changes = database.onOwn((sql) -> sql.atomically(() -> {
			QueueControl.lock(sql, queue);
			List<Change> batch = sql.pick("pick-turn-changes",
					sql.parameters().queue(queue).with("max", Limits.MAX_BATCH),
					(row, number) -> new Change(row.getString("id"), Objects.requireNonNull(Rows.text(row, "turn_key")),
							RowState.of(row).isFinished()));
			if (!batch.isEmpty()) {
				update(sql, "leave-line", batch.stream().filter(Change::finished).map(Change::id).toList());
				update(sql, "join-line",
						batch.stream().filter((change) -> !change.finished()).map(Change::id).toList());
				admitHeads(sql, queue, batch, news);
			}
			return batch.size();
		}));
		news.forEach(signals::send);
		return changes == Limits.MAX_BATCH;
	}

	private void admitHeads(SqlSession sql, String queue, List<Change> batch, List<Signal> news) {
		Collection<String> onePerKey = batch.stream()
			.collect(Collectors.toMap(Change::key, Change::id, (one, other) -> one))
			.values();
		Map<Boolean, List<String>> headsByDue = new HashMap<>();
		sql.query("waiting-heads", sql.parameters().ids(onePerKey),
				(row, number) -> headsByDue.computeIfAbsent(row.getBoolean("is_due"), (due) -> new ArrayList<>())
					.add(row.getString("id")));
		headsByDue.forEach((due, ids) -> {
			sql.update("take-turn",
					sql.parameters().ids(ids).with("state", (due ? RowState.READY : RowState.SCHEDULED).stored()));
			news.add(new Signal(queue, due));
		});
	}

	private static void update(SqlSession sql, String statement, List<String> ids) {
		if (!ids.isEmpty()) {
			sql.update(statement, sql.parameters().ids(ids));
		}
	}

	private record Change(String id, String key, boolean finished) {
	}

}
