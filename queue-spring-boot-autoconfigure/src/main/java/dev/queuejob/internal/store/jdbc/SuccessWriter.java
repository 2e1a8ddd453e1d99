package dev.queuejob.internal.store.jdbc;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntBiFunction;
import java.util.stream.Collectors;

import dev.queuejob.internal.store.Delivery;
import org.jspecify.annotations.Nullable;

/**
 * Moves jobs that have succeeded to the history. It passes over lost claims, and over
 * jobs that still have watchers.
 */
final class SuccessWriter {

	/** From this size on, copying a payload costs PostgreSQL more than a second row. */
	private static final int LARGE_PAYLOAD = 4000;

	private final SqlSession sql;

	SuccessWriter(SqlSession sql) {
		this.sql = sql;
	}

	/** Waits for locked rows, and returns how many jobs it has moved. */
	int write(List<Delivery> successes) {
		return inGroups(successes, false, (group, jobs) -> move(group, jobs, "move-to-history", "copy-to-history"));
	}

	/**
	 * Does the same without waiting. At a locked row it either fails or goes on without
	 * that job.
	 * @param onTurnPassed gets the id of each job that has made the next job of its order
	 * key ready
	 */
	int writeUnlessLocked(List<Delivery> successes, Consumer<String> onTurnPassed) {
		boolean postgresql = sql.dialect() == Dialect.POSTGRESQL;
		return inGroups(successes, postgresql,
				(group, jobs) -> (group.keepsRow() && postgresql) ? moveAndPassTurns(jobs, onTurnPassed)
						: move(group, jobs, "move-to-history-unless-locked", "copy-to-history-unless-locked"));
	}

	/**
	 * Moves jobs that have no keys, watched or not, and returns the watchers of each that
	 * it has moved. Only PostgreSQL can. It fails at a locked row.
	 */
	Map<String, List<String>> writeAndTakeWatchers(List<Delivery> successes) {
		Map<String, List<String>> watchers = new LinkedHashMap<>();
		inGroups(successes, false, (group, jobs) -> {
			Map<String, List<String>> moved = sql.extract("move-to-history-with-watchers", jobs, Watchers::byJob);
			watchers.putAll(moved);
			return moved.size();
		});
		return watchers;
	}

	/** If a claim is lost, the expiry entries stay for {@link BatchChanges#expire}. */
	private int inGroups(List<Delivery> successes, boolean keepsLargeRows, ToIntBiFunction<Group, Parameters> move) {
		int total = 0;
		for (Map.Entry<Group, List<Delivery>> entry : successes.stream()
			.collect(Collectors.groupingBy((job) -> Group.of(job, keepsLargeRows)))
			.entrySet()) {
			Group group = entry.getKey();
			List<String> ids = new ArrayList<>(entry.getValue().size());
			Set<Long> claims = new HashSet<>();
			for (Delivery job : entry.getValue()) {
				ids.add(job.id());
				claims.add(Receipt.of(job).claim());
			}
			int moved = move.applyAsInt(group, sql.parameters().ids(ids).numbers("claims", claims));
			if (group.expires() && moved == ids.size()) {
				sql.updateAll("delete-expiries", ids);
			}
			total += moved;
		}
		return total;
	}

	private int move(Group group, Parameters jobs, String moveStatement, String copyStatement) {
		if (!group.keepsRow() && sql.dialect() == Dialect.POSTGRESQL) {
			return sql.update(moveStatement, jobs);
		}
		return sql.atomically(() -> {
			sql.update(copyStatement, jobs);
			return sql.update(group.keepsRow() ? "succeed" : "delete-held", jobs);
		});
	}

	private int moveAndPassTurns(Parameters jobs, Consumer<String> onTurnPassed) {
		List<Map.Entry<String, Boolean>> moved = sql.query("move-to-history-and-pass-turn", jobs,
				(row, number) -> Map.entry(row.getString("id"), row.getBoolean("passed")));
		moved.stream().filter(Map.Entry::getValue).map(Map.Entry::getKey).forEach(onTurnPassed);
		return moved.size();
	}

	/**
	 * Successes that one statement can serve. It checks only that each job is held by one
	 * of the group's claims. So claims share a group only if they cannot hold a job that
	 * another of them has lost. That holds for claims of first runs, since whatever ends
	 * a claim and leaves the job waiting sets {@code may_have_entries}.
	 *
	 * @param claim their one claim, or {@code null} for claims of first runs
	 * @param keepsRow whether a key or a line may point to their rows, or their payloads
	 * are large
	 * @param expires whether they have an expiry
	 */
	private record Group(@Nullable Long claim, boolean keepsRow, boolean expires) {

		static Group of(Delivery delivery, boolean keepsLargeRows) {
			Receipt receipt = Receipt.of(delivery);
			return new Group(receipt.isOfFirstRuns() ? null : receipt.claim(),
					receipt.keyed() || receipt.ordered()
							|| (keepsLargeRows && delivery.payload().length >= LARGE_PAYLOAD),
					delivery.expiresAt() != null);
		}

	}

}
