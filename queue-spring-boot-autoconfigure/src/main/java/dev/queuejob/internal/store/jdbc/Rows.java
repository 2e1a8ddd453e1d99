package dev.queuejob.internal.store.jdbc;

import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

import dev.queuejob.JobInfo;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.JobHeaders;
import dev.queuejob.internal.store.StoredJson;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/** Reads rows of the job table. */
final class Rows {

	private Rows() {
	}

	static JobInfo jobInfo(ResultSet row, Map<String, String> headers) throws SQLException {
		RowState state = RowState.of(row);
		long dueAt = row.getLong("due_at");
		boolean due = dueAt <= row.getLong("read_at");
		JobInfo job = new JobInfo(row.getString("id"), row.getString("queue"), state.visible(due),
				row.getInt("attempts") + ((state == RowState.RUNNING) ? 1 : 0), row.getInt("priority"),
				Micros.instant(row.getLong("enqueued_at")), Micros.instant(dueAt), instant(row, "started_at"),
				instant(row, "finished_at"), text(row, "job_key"), text(row, "order_key"),
				StoredJson.progress(row.getString("progress")), StoredJson.errors(row.getString("errors")),
				Objects.requireNonNullElse(text(row, "payload"), ""));
		boolean awaitsTurn = state == RowState.BLOCKED || (state == RowState.ARRIVED && due);
		return JobHeaders.describe(job, headers, instant(row, "expires_at"),
				awaitsTurn ? JobInfo.Reason.AWAITING_TURN : reason(row.getString("reason")));
	}

	static JobInfo.@Nullable Reason reason(@Nullable String stored) {
		return (stored != null) ? JobInfo.Reason.valueOf(stored.toUpperCase(Locale.ROOT)) : null;
	}

	/**
	 * Reads the columns of a claimed job, by position because this is hot.
	 */
	static Delivery delivery(ResultSet row, String queue, Receipt.Claimed claim) throws SQLException {
		long expiry = row.getLong(13);
		Instant expiresAt = row.wasNull() ? null : Micros.instant(expiry);
		return new Delivery(queue, row.getString(1), row.getBytes(2), row.getInt(3) + 1, row.getInt(4),
				Micros.instant(row.getLong(5)), Micros.instant(row.getLong(6)), Micros.instant(row.getLong(12)),
				expiresAt, StoredJson.errorsOnDemand(row.getString(7)), StoredJson.headers(row.getString(8)),
				new Receipt(claim, row.getInt(9), row.getBoolean(10), row.getBoolean(11), row.getBoolean(14)));
	}

	static @Nullable Long nullableLong(ResultSet row, String column) throws SQLException {
		long value = row.getLong(column);
		return row.wasNull() ? null : value;
	}

	static @Nullable String text(ResultSet row, String column) throws SQLException {
		byte[] bytes = row.getBytes(column);
		return (bytes != null) ? new String(bytes, StandardCharsets.UTF_8) : null;
	}

	static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
		Long micros = nullableLong(row, column);
		return (micros != null) ? Micros.instant(micros) : null;
	}

}
