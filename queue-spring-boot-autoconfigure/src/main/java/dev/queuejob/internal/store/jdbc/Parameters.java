package dev.queuejob.internal.store.jdbc;

import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

import dev.queuejob.JobInfo;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;

/** A statement's parameters, in the forms that its dialect's driver takes. */
public final class Parameters extends MapSqlParameterSource {

	private final Dialect dialect;

	private boolean hasList;

	Parameters(Dialect dialect, @Nullable InstantSource clock) {
		this.dialect = dialect;
		if (clock != null) {
			addValue("now", Micros.of(clock.instant()));
		}
	}

	public Parameters with(String name, @Nullable Object value) {
		// A list of one leaves the statement's text as it is.
		addValue(name, (value instanceof Collection<?> items && items.size() == 1) ? items.iterator().next() : value);
		hasList |= value instanceof Collection<?> items && items.size() != 1;
		return this;
	}

	/** Returns whether a value is a collection, for use as <code>in (:name)</code>. */
	boolean hasList() {
		return hasList;
	}

	public Parameters queue(String queue) {
		return with("queue", queue);
	}

	/** Sets a key as bytes, which no collation can confuse with another. */
	Parameters key(String name, @Nullable String key) {
		return with(name, bytes(key));
	}

	/** Sets several keys: an array on PostgreSQL, and otherwise a list. */
	Parameters keys(String name, Collection<String> keys) {
		Stream<byte[]> bytes = keys.stream().map((key) -> key.getBytes(StandardCharsets.UTF_8));
		return with(name, (dialect == Dialect.POSTGRESQL) ? bytes.toArray(byte[][]::new) : bytes.toList());
	}

	/** Sets a list for use as {@code in (:ids)} or {@code in (:queues)}. */
	Parameters list(String name, Collection<String> items) {
		return with(name, (dialect == Dialect.MYSQL) ? items : items.toArray(String[]::new));
	}

	Parameters ids(Collection<String> ids) {
		return list("ids", ids);
	}

	/** Sets the bounds of {@code between :id and :lastId} to cover some ids. */
	Parameters between(Collection<String> ids) {
		return with("id", Collections.min(ids)).with("lastId", Collections.max(ids));
	}

	Parameters reason(JobInfo.@Nullable Reason reason) {
		return with("reason", (reason != null) ? reason.name().toLowerCase(Locale.ROOT) : null);
	}

	/** Sets a list for use as {@code in (:terms)} or {@code in (:claims)}. */
	Parameters numbers(String name, Collection<Long> items) {
		return with(name, (dialect == Dialect.MYSQL) ? items : items.toArray(Long[]::new));
	}

	Parameters terms(List<Long> terms) {
		return numbers("terms", terms);
	}

	static byte @Nullable [] bytes(@Nullable String key) {
		return (key != null) ? key.getBytes(StandardCharsets.UTF_8) : null;
	}

}
