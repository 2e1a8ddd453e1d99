package dev.queuejob.internal.store.jdbc;

import java.time.Duration;
import java.util.List;
import java.util.Set;

import dev.queuejob.internal.support.Micros;

import org.springframework.jdbc.core.RowMapper;

/** Each queue's row of cluster-wide state, which also serves as the queue's lock. */
final class QueueControl {

	private QueueControl() {
	}

	static void register(SqlSession sql, String queue) {
		sql.insertUnlessPresent("register-queue", sql.parameters().queue(queue));
	}

	/** Locks the queue, before any later statement and until the transaction ends. */
	static void lock(SqlSession sql, String queue) {
		Parameters parameters = sql.parameters().queue(queue);
		if (sql.dialect() == Dialect.POSTGRESQL) {
			sql.updateSoon("register-and-lock-queue", parameters);
			return;
		}
		while (sql.first("lock-queue", parameters, (row, number) -> true).isEmpty()) {
			register(sql, queue);
		}
	}

	/** Runs a query that returns a row for each of the queues that is registered. */
	static <T> List<T> query(SqlSession sql, String statement, Set<String> queues, Parameters parameters,
			RowMapper<T> mapper) {
		List<T> rows = sql.query(statement, parameters.list("queues", queues), mapper);
		if (rows.size() == queues.size()) {
			return rows;
		}
		queues.forEach((queue) -> register(sql, queue));
		return query(sql, statement, queues, parameters, mapper);
	}

	/** Marks queues as consumed, and returns how many. */
	static int announce(SqlSession sql, Set<String> queues, Duration validFor) {
		Parameters parameters = sql.parameters().list("queues", queues).with("lease", Micros.of(validFor));
		if (sql.update("announce", parameters) < queues.size()) {
			queues.forEach((queue) -> register(sql, queue));
			return sql.update("announce", parameters);
		}
		return queues.size();
	}

}
