package dev.queuejob.internal.store.jdbc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import dev.queuejob.JobInfo;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.JobFeed;
import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.store.Transition;
import org.jspecify.annotations.Nullable;

/**
 * Writes the transitions of claimed jobs. A success moves its row to the history. Every
 * other transition is written field by field, by {@link RowUpdates}.
 */
final class TransitionWriter {

	private final SqlSession sql;

	private final Leases leases;

	private final EndWriter ends;

	private final SuccessWriter successWriter;

	TransitionWriter(SqlSession sql, Signals signals) {
		this.ends = new EndWriter(sql, signals);
		this.sql = sql;
		this.leases = new Leases(sql);
		this.successWriter = new SuccessWriter(sql);
	}

	/**
	 * Never waits for a lock, since an application's transaction that has met a job may
	 * hold its row for long. Plain successes are rarely locked or watched, so they are
	 * first tried without reading their rows.
	 * @param onTurnPassed gets the id of each job that has made the next job of its order
	 * key ready
	 */
	List<JobFeed.SettleResult> settle(List<Settlement> settlements, Consumer<String> onTurnPassed) {
		Map<Route, List<Settlement>> byRoute = settlements.stream().collect(Collectors.groupingBy(this::routeOf));
		List<Settlement> plain = byRoute.getOrDefault(Route.PLAIN, List.of());
		List<Settlement> withResult = byRoute.getOrDefault(Route.WITH_RESULT, List.of());
		boolean allSaved;
		try {
			allSaved = successWriter.writeUnlessLocked(deliveries(plain), onTurnPassed) == plain.size()
					|| settleUnlocked(plain);
			allSaved &= withResult.isEmpty() || sql.atomically(() -> succeedWithResults(withResult));
			allSaved &= settleUnlocked(byRoute.getOrDefault(Route.LOCK_FIRST, List.of()));
		}
		catch (LockTimeoutException ex) {
			allSaved = settleUnlocked(settlements);
		}
		if (allSaved) {
			return Collections.nCopies(settlements.size(), JobFeed.SettleResult.SAVED);
		}
		Map<String, Leases.Lease> stored = new HashMap<>(leases.read("read-leases", deliveries(settlements)));
		leases.read("read-history-claims", deliveries(settlements)).forEach(stored::putIfAbsent);
		return settlements.stream().map((each) -> answer(stored.get(each.delivery().id()), each)).toList();
	}

	private Route routeOf(Settlement settlement) {
		Transition transition = settlement.transition();
		Receipt receipt = Receipt.of(settlement.delivery());
		boolean postgresql = sql.dialect() == Dialect.POSTGRESQL;
		if (!transition.isSuccess() || transition.endEvent() != null || (receipt.keyed() && !postgresql)) {
			return Route.LOCK_FIRST;
		}
		if (transition.result() == null) {
			return Route.PLAIN;
		}
		return (postgresql && !receipt.keyed() && !receipt.ordered()) ? Route.WITH_RESULT : Route.LOCK_FIRST;
	}

	/** Returns whether every claim still held. */
	private boolean succeedWithResults(List<Settlement> successes) {
		Map<String, List<String>> watchers = successWriter.writeAndTakeWatchers(deliveries(successes));
		List<Settlement> moved = successes.stream()
			.filter((each) -> watchers.containsKey(each.delivery().id()))
			.toList();
		ends.reportTo(watchers, moved);
		keepResults(moved);
		return watchers.size() == successes.size();
	}

	private static JobFeed.SettleResult answer(Leases.@Nullable Lease lease, Settlement settlement) {
		return (lease == null) ? JobFeed.SettleResult.LOST
				: lease.settleResult(Receipt.of(settlement.delivery()).claim(),
						lease.state() == RowState.CANCELLED && settlement.transition().isFailure());
	}

	/** Returns whether every transition has been written as it stands. */
	private boolean settleUnlocked(List<Settlement> settlements) {
		return settlements.isEmpty() || sql.atomically(() -> {
			Map<String, Leases.Lease> locked = leases.read("lock-leases", deliveries(settlements));
			List<Settlement> allowed = amend(settlements, locked);
			ends.report(allowed.stream()
				.filter((each) -> !each.transition().runsAgain()
						&& Objects.requireNonNull(locked.get(each.delivery().id())).watched())
				.toList());
			return write(allowed) && allowed.equals(settlements);
		});
	}

	/**
	 * Returns the settlements whose rows are free and still claimed. A job that was asked
	 * to stop, or whose replace key has passed to a newer job, gets no other run.
	 */
	private List<Settlement> amend(List<Settlement> settlements, Map<String, Leases.Lease> locked) {
		Set<String> replaced = Set.copyOf(sql.queryAll("replaced",
				ids(settlements, (each) -> each.transition().runsAgain() && Receipt.of(each.delivery()).keyed()),
				SqlSession.ID));
		List<Settlement> allowed = new ArrayList<>();
		for (Settlement each : settlements) {
			JobFeed.LeaseStatus status = Leases.status(locked, each.delivery());
			if (status == JobFeed.LeaseStatus.STOP_REQUESTED) {
				allowed.add(
						new Settlement(each.delivery(), each.transition().withoutAnotherRun(JobInfo.Reason.REQUESTED)));
			}
			else if (status == JobFeed.LeaseStatus.HELD) {
				allowed.add(replaced.contains(each.delivery().id())
						? new Settlement(each.delivery(), each.transition().withoutAnotherRun(JobInfo.Reason.REPLACED))
						: each);
			}
		}
		return allowed;
	}

	private boolean write(List<Settlement> settlements) {
		List<Settlement> others = settlements.stream().filter((each) -> !each.transition().isSuccess()).toList();
		if (!others.isEmpty()) {
			new RowUpdates(sql).write(others);
			sql.updateAll("delete-expiries",
					ids(others, (each) -> !each.transition().runsAgain() && each.delivery().expiresAt() != null));
		}
		new JobWriter(sql)
			.insert(settlements.stream().map((each) -> each.transition().endEvent()).filter(Objects::nonNull).toList());
		List<Settlement> successes = settlements.stream().filter((each) -> each.transition().isSuccess()).toList();
		keepResults(successes);
		return successWriter.write(deliveries(successes)) == successes.size();
	}

	private void keepResults(List<Settlement> successes) {
		List<JournalRows.Row> results = new ArrayList<>();
		for (Settlement each : successes) {
			Transition.Result result = each.transition().result();
			if (result != null && result.kept()) {
				results.add(JournalRows.Row.of(each.delivery(), new JournalEntry(JournalEntry.RESULT, result.value())));
			}
		}
		new JournalRows(sql).add(results);
	}

	/** Waits for locks, and returns whether every claim still held. */
	boolean succeedInTransaction(List<Settlement> successes) {
		int moved = successWriter.write(deliveries(successes));
		if (moved < successes.size()) {
			Set<String> held = leases.awaitHeld(deliveries(successes))
				.stream()
				.map(Delivery::id)
				.collect(Collectors.toSet());
			List<Settlement> watched = successes.stream()
				.filter((each) -> held.contains(each.delivery().id()))
				.toList();
			ends.report(watched);
			moved += successWriter.write(deliveries(watched));
		}
		if (moved < successes.size()) {
			return false;
		}
		keepResults(successes);
		return true;
	}

	private static List<Delivery> deliveries(List<Settlement> settlements) {
		return settlements.stream().map(Settlement::delivery).toList();
	}

	private static List<String> ids(List<Settlement> settlements, Predicate<Settlement> chosen) {
		return settlements.stream().filter(chosen).map((each) -> each.delivery().id()).toList();
	}

	/** How a transition is first tried. */
	private enum Route {

		/** A success that one statement can write, unless its job is watched. */
		PLAIN,

		/** A success whose statement returns its job's watchers, as PostgreSQL's can. */
		WITH_RESULT,

		/** Any other, whose row is locked and read before it is written. */
		LOCK_FIRST

	}

}
