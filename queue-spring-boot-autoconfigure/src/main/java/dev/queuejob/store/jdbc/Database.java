package dev.queuejob.store.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.queuejob.store.AfterCommit;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

/** The application's database, and the choice of connection for each kind of work. */
public final class Database implements AutoCloseable {

	private static final boolean JPA_PRESENT = Stream
		.of("jakarta.persistence.EntityManager", "org.springframework.orm.jpa.EntityManagerHolder")
		.allMatch((name) -> ClassUtils.isPresent(name, Database.class.getClassLoader()));

	/** Longer than MySQL waits for a lock. */
	private static final int POOLED_NETWORK_TIMEOUT_MILLIS = 60_000;

	private final DataSource dataSource;

	private final String tablePrefix;

	private final Dialect dialect;

	private final Statements statements;

	private final Frame steadyPlans;

	private final Frame planByKey;

	private final Frame latestRows;

	private final ReservedConnections reserved;

	private final CallerTransaction callerTransaction;

	/**
	 * Writes that may wait for a lock have one reserved connection at most between them.
	 */
	private final Lock borrowing;

	/**
	 * Connects to the database.
	 * @param namespace the start of every table's name
	 * @param clock replaces the database's own, for the test kit
	 */
	public Database(DataSource dataSource, String namespace, @Nullable InstantSource clock) {
		this.dataSource = (dataSource instanceof TransactionAwareDataSourceProxy proxy)
				? Objects.requireNonNull(proxy.getTargetDataSource()) : dataSource;
		this.tablePrefix = namespace.replace('-', '_') + "_";
		this.reserved = new ReservedConnections(this.dataSource);
		this.dialect = reserved.use(Dialect::of);
		this.statements = new Statements(dialect, tablePrefix, clock);
		this.steadyPlans = new Frame(statements.text("steady-plans"), "");
		this.planByKey = new Frame(statements.text("plan-by-key"), statements.text("plan-as-before"));
		boolean strictSnapshots = dialect == Dialect.MYSQL
				&& onOwn((sql) -> sql.first("has-snapshot-isolation", sql.parameters(), (row, number) -> true))
					.isPresent();
		this.latestRows = strictSnapshots ? new Frame(statements.text("latest-rows") + " ", "") : Frame.NONE;
		this.callerTransaction = new CallerTransaction(this.dataSource);
		this.borrowing = new ReentrantLock(true);
	}

	private Database(Database shared, Statements statements) {
		this.dataSource = shared.dataSource;
		this.tablePrefix = shared.tablePrefix;
		this.reserved = shared.reserved;
		this.dialect = shared.dialect;
		this.statements = statements;
		this.steadyPlans = shared.steadyPlans;
		this.planByKey = shared.planByKey;
		this.latestRows = shared.latestRows;
		this.callerTransaction = shared.callerTransaction;
		this.borrowing = shared.borrowing;
	}

	/**
	 * Returns a view that shares this one's connections and knows more statements: those
	 * of {@code common.sql} and of the dialect's file, beside the given class.
	 * @param finish has the last word on each statement's text
	 */
	public Database withStatementsOf(Class<?> neighbour, UnaryOperator<String> finish) {
		return new Database(this, statements.plus(neighbour, finish));
	}

	public Dialect dialect() {
		return dialect;
	}

	DataSource dataSource() {
		return dataSource;
	}

	String tablePrefix() {
		return tablePrefix;
	}

	ReservedConnections reserved() {
		return reserved;
	}

	boolean hasCallerTransaction() {
		return callerTransaction.connection() != null;
	}

	/**
	 * Returns whether a reserved connection is new. Work on it may have sat out an outage
	 * in the pool, so it must not take lapsed leases for dead workers.
	 */
	public boolean hasJustReconnected() {
		return reserved.hasJustReconnected();
	}

	/** Does the node's own work on a reserved connection, outside any transaction. */
	public <T> T onOwn(Function<SqlSession, T> work) {
		return reserved.use((connection) -> work.apply(new SqlSession(connection, dialect, statements, steadyPlans)));
	}

	/**
	 * Completes jobs in a handler's transaction, whose callbacks may still run queries.
	 */
	<T> T endTransactionWith(Function<SqlSession, T> work) {
		Connection connection = callerTransaction.connection();
		Assert.state(connection != null, "The transaction manager does not manage the data source that holds the jobs");
		return work.apply(new SqlSession(connection, dialect, statements, planByKey));
	}

	/**
	 * Writes for a caller: in its transaction if it has one. Otherwise, if it may be
	 * holding a connection, as with open-in-view, it must not wait for the pool to give
	 * it another.
	 */
	public <T> T write(Function<SqlSession, T> work) {
		Connection joined = callerTransaction.connection();
		if (joined != null) {
			callerTransaction.coverLateWrite(joined);
			return work.apply(new SqlSession(joined, dialect, statements, latestRows));
		}
		if (TransactionSynchronizationManager.getResourceMap().isEmpty()) {
			return onPooled(Frame.NONE, work);
		}
		Optional<OpenInView> request = JPA_PRESENT ? OpenInView.on(dataSource) : Optional.empty();
		if (request.isPresent()) {
			return request.get().use((connection) -> autoCommitting(connection, Frame.NONE, work));
		}
		return onBorrowed(work);
	}

	private <T> T onBorrowed(Function<SqlSession, T> work) {
		borrowing.lock();
		try {
			return reserved.use((connection) -> work.apply(session(connection)));
		}
		finally {
			borrowing.unlock();
		}
	}

	/** Runs an action once what {@link #write} has just written is committed. */
	public void whenCommitted(Runnable action) {
		if (hasCallerTransaction()) {
			AfterCommit.run(action);
		}
		else {
			action.run();
		}
	}

	/** Reads for a caller, who sees its own uncommitted jobs. */
	public <T> T read(Function<SqlSession, T> work) {
		if (!TransactionSynchronizationManager.hasResource(dataSource)) {
			return onPooled(steadyPlans, work);
		}
		if (callerTransaction.hasEnded()) {
			// Its connection could hold a snapshot from before the caller's latest write.
			return onBorrowed(work);
		}
		Connection connection = DataSourceUtils.getConnection(dataSource);
		try {
			return work.apply(session(connection));
		}
		finally {
			DataSourceUtils.releaseConnection(connection, dataSource);
		}
	}

	/**
	 * Drivers wait for ever by default, so one connection that has gone silent would hold
	 * up every enqueue that is grouped behind it.
	 */
	private <T> T onPooled(Frame frame, Function<SqlSession, T> work) {
		try (Connection connection = dataSource.getConnection()) {
			int timeout = connection.getNetworkTimeout();
			connection.setNetworkTimeout(Runnable::run, (timeout > 0) ? timeout : POOLED_NETWORK_TIMEOUT_MILLIS);
			try {
				return autoCommitting(connection, frame, work);
			}
			finally {
				if (!connection.isClosed()) {
					connection.setNetworkTimeout(Runnable::run, timeout);
				}
			}
		}
		catch (SQLException ex) {
			throw SqlSession.translate("use a pooled connection", ex);
		}
	}

	private <T> T autoCommitting(Connection connection, Frame frame, Function<SqlSession, T> work) throws SQLException {
		boolean autoCommit = connection.getAutoCommit();
		connection.setAutoCommit(true);
		try {
			return work.apply(new SqlSession(connection, dialect, statements, frame));
		}
		finally {
			if (!autoCommit && !connection.isClosed()) {
				connection.setAutoCommit(false);
			}
		}
	}

	SqlSession session(Connection connection) {
		return new SqlSession(connection, dialect, statements, Frame.NONE);
	}

	@Override
	public void close() {
		reserved.close();
	}

}
