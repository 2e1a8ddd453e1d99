package dev.queuejob.store.jdbc;

/** Each queue's row of cluster-wide state, which also serves as the queue's lock. */
final class QueueControl {

	private QueueControl() {
	}

	static void register(SqlSession sql, String queue) {
		sql.insertUnlessPresent("register-queue", sql.parameters().queue(queue));
	}

	/**
	 * Locks the queue until the transaction ends, and returns its stored
	 * {@link RateWindow}.
	 */
	static String lock(SqlSession sql, String queue) {
		return sql.first("lock-queue", sql.parameters().queue(queue), (row, number) -> row.getString("rate_window"))
			.orElseGet(() -> {
				register(sql, queue);
				return lock(sql, queue);
			});
	}

}
