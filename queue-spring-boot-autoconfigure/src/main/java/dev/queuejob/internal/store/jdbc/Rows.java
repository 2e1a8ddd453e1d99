package dev.queuejob.internal.store.jdbc;

import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Locale;

import dev.queuejob.JobInfo;
import dev.queuejob.internal.store.Delivery;
import dev.queuejob.internal.store.StoredJson;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/** Reads rows of the job table. */
final class Rows {

	private Rows() {
	}

	static JobInfo.@Nullable Reason reason(@Nullable String stored) {
		return (stored != null) ? JobInfo.Reason.valueOf(stored.toUpperCase(Locale.ROOT)) : null;
	}

	/**
	 * Reads the columns of a claimed job, by position because this is hot.
	 */
	static Delivery delivery(ResultSet row, String queue, Receipt.Claimed claim) throws SQLException {
		return new Delivery(queue, row.getString(1), row.getBytes(2), row.getInt(3) + 1, row.getInt(4),
				Micros.instant(row.getLong(5)), Micros.instant(row.getLong(6)), Micros.instant(row.getLong(12)),
				instant(row, 13), StoredJson.errorsOnDemand(row.getString(7)), StoredJson.headers(row.getString(8)),
				new Receipt(claim, row.getInt(9), row.getBoolean(10), row.getBoolean(11), row.getBoolean(14)));
	}

	static @Nullable Long nullableLong(ResultSet row, String column) throws SQLException {
		long value = row.getLong(column);
		return row.wasNull() ? null : value;
	}

	static @Nullable String text(ResultSet row, String column) throws SQLException {
		return text(row.getBytes(column));
	}

	static @Nullable String text(byte @Nullable [] bytes) {
		return (bytes != null) ? new String(bytes, StandardCharsets.UTF_8) : null;
	}

	static @Nullable Instant instant(ResultSet row, String column) throws SQLException {
		return instant(row, row.findColumn(column));
	}

	static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
		long micros = row.getLong(column);
		return row.wasNull() ? null : Micros.instant(micros);
	}

}
