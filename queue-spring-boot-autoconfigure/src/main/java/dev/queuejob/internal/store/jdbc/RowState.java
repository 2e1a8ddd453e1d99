package dev.queuejob.internal.store.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;

import dev.queuejob.JobState;

/**
 * The values of the {@code state} column, which tells more kinds of waiting apart than
 * users see.
 */
enum RowState {

	/** Has an order key, and {@link OrderKeyScheduler} has not looked at it yet. */
	ARRIVED(JobState.SCHEDULED),

	/** Waits for an earlier job with its order key. */
	BLOCKED(JobState.SCHEDULED),

	SCHEDULED(JobState.SCHEDULED), READY(JobState.READY), RUNNING(JobState.RUNNING), SUCCEEDED(JobState.SUCCEEDED),
	DEAD(JobState.DEAD), CANCELLED(JobState.CANCELLED);

	private final String stored = name().toLowerCase(Locale.ROOT);

	private final JobState visible;

	RowState(JobState visible) {
		this.visible = visible;
	}

	static RowState of(ResultSet row) throws SQLException {
		return of(row.getString("state"), row.getObject("lease_until") != null);
	}

	/** A job runs while it has a lease. PostgreSQL leaves its state ready meanwhile. */
	static RowState of(String state, boolean hasLease) {
		if (hasLease) {
			return RUNNING;
		}
		return state.startsWith(ReadyStates.PREFIX) ? READY : valueOf(state.toUpperCase(Locale.ROOT));
	}

	static RowState of(JobState state) {
		return valueOf(state.name());
	}

	String stored() {
		return stored;
	}

	/** A job that is due counts as ready, whether or not a poll has moved it yet. */
	JobState visible(boolean due) {
		return (this == SCHEDULED && due) ? JobState.READY : visible;
	}

	boolean isFinished() {
		return visible.isFinished();
	}

	boolean isWaiting() {
		return this != RUNNING && !isFinished();
	}

}
