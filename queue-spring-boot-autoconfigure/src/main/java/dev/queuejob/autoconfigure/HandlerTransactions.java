package dev.queuejob.autoconfigure;

import java.sql.Connection;
import java.util.Objects;
import java.util.concurrent.Semaphore;

import javax.sql.DataSource;

import dev.queuejob.worker.HandlerTransaction;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The transactions that surround handlers. Each holds a pooled connection for a whole
 * run, so by default all of them together get half of what the worker leaves of the pool.
 */
final class HandlerTransactions {

	private final TransactionTemplate template;

	private final int share;

	private final Semaphore permits;

	HandlerTransactions(PlatformTransactionManager transactionManager, DataSource pool, int sparePoolSize) {
		this.template = new TransactionTemplate(transactionManager);
		// Under a snapshot, completing a job whose lease has been renewed would be a
		// conflict. Naming a level costs each transaction a round trip, even if it is the
		// pool's own.
		if (isolationOf(pool) != TransactionDefinition.ISOLATION_READ_COMMITTED) {
			this.template.setIsolationLevel(TransactionDefinition.ISOLATION_READ_COMMITTED);
		}
		this.share = Math.max(1, sparePoolSize / 2);
		this.permits = new Semaphore(share, true);
	}

	private static int isolationOf(DataSource pool) {
		return Objects.requireNonNull(new JdbcTemplate(pool).execute(Connection::getTransactionIsolation));
	}

	int defaultConcurrency() {
		return Math.min(share, PolicyLayers.DEFAULT_CONCURRENCY);
	}

	/**
	 * Returns the way to run a queue's handler.
	 * @param rationed whether it counts against the shared half of the pool
	 */
	HandlerTransaction forQueue(boolean rationed) {
		return new HandlerTransaction(template, rationed ? permits : new Semaphore(Integer.MAX_VALUE));
	}

}
