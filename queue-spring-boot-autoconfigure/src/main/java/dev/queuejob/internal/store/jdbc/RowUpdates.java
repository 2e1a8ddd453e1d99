package dev.queuejob.internal.store.jdbc;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

import dev.queuejob.JobInfo;
import dev.queuejob.JobState;
import dev.queuejob.internal.store.Settlement;
import dev.queuejob.internal.store.StoredJson;
import dev.queuejob.internal.store.Transition;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/** Writes the fields of any transition but a success to rows that are locked. */
final class RowUpdates {

	private final SqlSession sql;

	RowUpdates(SqlSession sql) {
		this.sql = sql;
	}

	void write(List<Settlement> settlements) {
		if (sql.dialect() == Dialect.POSTGRESQL) {
			settlements.stream()
				.sorted(Comparator.comparing((each) -> each.delivery().id()))
				.collect(Collectors.groupingBy((each) -> SharedFields.of(each.transition())))
				.forEach((shared, alike) -> sql.update("settle-alike", columns(shared, alike)));
		}
		else {
			sql.batch("settle", settlements.stream().map(this::row).toList());
		}
	}

	private Parameters row(Settlement settlement) {
		return parameters(SharedFields.of(settlement.transition())).with("id", settlement.delivery().id())
			.with("delay", delay(settlement))
			.with("errors", errors(settlement));
	}

	private Parameters columns(SharedFields shared, List<Settlement> alike) {
		return parameters(shared).ids(alike.stream().map((each) -> each.delivery().id()).toList())
			.with("delays", alike.stream().map(RowUpdates::delay).toArray(Long[]::new))
			.with("errors", alike.stream().map(RowUpdates::errors).toArray(String[]::new));
	}

	private Parameters parameters(SharedFields fields) {
		return sql.parameters()
			.with("state", RowState.of(fields.state()).stored())
			.reason(fields.reason())
			.with("finished", fields.state().isFinished())
			.with("clearsCrashes", fields.clearsCrashes())
			.with("spent", fields.spendsAttempt() ? 1 : 0);
	}

	private static @Nullable Long delay(Settlement settlement) {
		Transition transition = settlement.transition();
		return (transition.state() == JobState.SCHEDULED) ? Micros.of(transition.delay()) : null;
	}

	private static @Nullable String errors(Settlement settlement) {
		Transition transition = settlement.transition();
		return transition.errors().isEmpty() ? null : StoredJson.write(transition.errors());
	}

	/** The fields that are the same for many jobs. */
	private record SharedFields(JobState state, JobInfo.@Nullable Reason reason, boolean spendsAttempt,
			boolean clearsCrashes) {

		static SharedFields of(Transition transition) {
			return new SharedFields(transition.state(), transition.reason(), transition.spendsAttempt(),
					transition.clearsCrashes());
		}

	}

}
