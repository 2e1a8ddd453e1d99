package dev.queuejob.internal.store.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

import javax.sql.DataSource;

import dev.queuejob.internal.store.AfterCommit;
import dev.queuejob.internal.support.OptionalClass;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.Assert;
import org.springframework.util.function.SingletonSupplier;

/** The application's database, and the choice of connection for each kind of work. */
public final class Database implements AutoCloseable {

	private static final boolean JPA_PRESENT = OptionalClass.ENTITY_MANAGER.isPresent()
			&& OptionalClass.ENTITY_MANAGER_HOLDER.isPresent();

	/** How long a caller waits for an answer to a write that needs no lock. */
	private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(10);

	private static final Duration LOCKING_WRITE_TIMEOUT = Duration.ofSeconds(30);

	/** An exact count of a large queue takes time. */
	private static final Duration READ_TIMEOUT = Duration.ofSeconds(60);

	private static final String CANCELLED = "57014";

	private final DataSource dataSource;

	private final String tablePrefix;

	private final Dialect dialect;

	private final Statements statements;

	private final StatementWrapper steadyPlans;

	private final StatementWrapper planByKey;

	private final StatementWrapper latestRows;

	private final SingletonSupplier<StatementWrapper> withoutWaits = SingletonSupplier.of(this::withoutWaits);

	private final ReservedConnections reserved;

	private final CallerTransaction callerTransaction;

	private final ConnectionLender lender;

	private final @Nullable String schema;

	private final boolean hasTestClock;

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
		this.schema = reserved.use((connection) -> ownSchema(connection, dialect, tablePrefix)).orElse(null);
		this.statements = new Statements(dialect, (schema != null) ? dialect.quote(schema) + "." : "", tablePrefix,
				clock);
		boolean mariaDb = reserved.use(Dialect::isMariaDb);
		if (mariaDb) {
			statements.adaptToMariaDb();
		}
		this.steadyPlans = new StatementWrapper(statements.text("steady-plans"), "");
		this.planByKey = new StatementWrapper(statements.text("plan-by-key"), statements.text("plan-as-before"));
		boolean strictSnapshots = mariaDb
				&& onOwn((sql) -> sql.first("has-snapshot-isolation", sql.parameters(), (row, number) -> true))
					.isPresent();
		this.latestRows = strictSnapshots ? new StatementWrapper(statements.text("latest-rows") + " ", "")
				: StatementWrapper.NONE;
		this.callerTransaction = new CallerTransaction(this.dataSource);
		this.lender = new ConnectionLender(reserved);
		this.hasTestClock = clock != null;
	}

	/**
	 * Finds the schema of the job tables. Statements name it, since a caller's connection
	 * may be set to a tenant's schema.
	 */
	private static Optional<String> ownSchema(Connection connection, Dialect dialect, String tablePrefix) {
		SqlSession sql = new SqlSession(connection, dialect, new Statements(dialect, "", tablePrefix, null),
				StatementWrapper.NONE);
		return sql
			.first("own-schema", sql.parameters().with("name", tablePrefix + "format"),
					(row, number) -> Optional.ofNullable(row.getString(1)))
			.orElseThrow();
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
		this.lender = shared.lender;
		this.schema = shared.schema;
		this.hasTestClock = shared.hasTestClock;
	}

	/**
	 * Returns a view that shares this one's connections and knows more statements: those
	 * of {@code common.sql} and of the dialect's file, beside the given class.
	 * @param finish has the last word on each statement's text
	 */
	public Database withStatementsOf(Class<?> neighbour, UnaryOperator<String> finish) {
		return new Database(this, statements.plus(neighbour, finish));
	}

	/** Returns whether a data source is, or wraps, one that picks among several. */
	public static boolean routes(@Nullable DataSource dataSource) {
		return dataSource instanceof AbstractRoutingDataSource
				|| (dataSource instanceof DelegatingDataSource wrapper && routes(wrapper.getTargetDataSource()));
	}

	private StatementWrapper withoutWaits() {
		return new StatementWrapper(statements.text("plan-by-key-without-waits"), "");
	}

	public Dialect dialect() {
		return dialect;
	}

	@Nullable String schema() {
		return schema;
	}

	boolean hasTestClock() {
		return hasTestClock;
	}

	String tablePrefix() {
		return tablePrefix;
	}

	ReservedConnections reserved() {
		return reserved;
	}

	boolean hasCallerTransaction() {
		return joinable() != null;
	}

	boolean isCallersTransaction(SqlSession sql) {
		return sql.connection().equals(callerTransaction.connection());
	}

	/**
	 * Returns the connection of the caller's transaction, if jobs can be written in it.
	 */
	private @Nullable Connection joinable() {
		Connection connection = callerTransaction.connection();
		return (connection != null && isOurs(connection)) ? connection : null;
	}

	private boolean isOurs(Connection connection) {
		try {
			return reserved.shareDatabaseWith(connection);
		}
		catch (SQLException ex) {
			throw SqlSession.translate("identify the caller's database", ex);
		}
	}

	/**
	 * Returns whether a reserved connection is new. It may follow an outage in which no
	 * worker could renew, so an expired lease does not yet mean a dead worker.
	 */
	public boolean hasJustReconnected() {
		return reserved.hasJustReconnected();
	}

	/** Does the node's own work on a reserved connection, outside any transaction. */
	public <T> T onOwn(Function<SqlSession, T> work) {
		return reserved.use((connection) -> work.apply(new SqlSession(connection, dialect, statements, steadyPlans)));
	}

	/**
	 * Does a handler's work apart from its transaction, on the reserved connection that
	 * callers share. Work that throws a {@link LockTimeoutException} is repeated.
	 */
	<T> T onLent(Function<SqlSession, T> work) {
		return lender.use((connection) -> work.apply(new SqlSession(connection, dialect, statements, steadyPlans)));
	}

	/**
	 * Completes jobs in a handler's transaction, whose callbacks may still run queries.
	 */
	<T> T endTransactionWith(Function<SqlSession, T> work) {
		Connection connection = joinable();
		Assert.state(connection != null, "The handler's transaction is not on the database that holds the jobs");
		return work.apply(new SqlSession(connection, dialect, statements,
				(dialect == Dialect.POSTGRESQL) ? planByKey : latestRows));
	}

	/** Writes for a caller, in its transaction if it has one. */
	public <T> T write(Function<SqlSession, T> work) {
		return write(true, work);
	}

	/**
	 * Writes for a caller. One that may be holding a connection must not wait for the
	 * pool to give it another.
	 * @param takesLocks whether the work may have to wait for another transaction
	 */
	<T> T write(boolean takesLocks, Function<SqlSession, T> work) {
		Connection joined = joinable();
		if (joined != null) {
			return work.apply(new SqlSession(joined, dialect, statements, latestRows));
		}
		boolean holdsNothing = TransactionSynchronizationManager.getResourceMap().isEmpty();
		// Work that takes locks finds rows by lists of ids, which would be planned each
		// time.
		StatementWrapper wrapper = takesLocks ? steadyPlans : StatementWrapper.NONE;
		return (holdsNothing ? onPooled(wrapper, takesLocks ? LOCKING_WRITE_TIMEOUT : WRITE_TIMEOUT, work)
				: onOpenInView(wrapper, work))
			.orElseGet(() -> lender.use(withoutLockWaits(takesLocks, work)));
	}

	/** Makes one try at a write that is part of no transaction of the caller's. */
	<T> T writeApart(boolean takesLocks, Function<SqlSession, T> work) {
		return lender.useOnce(withoutLockWaits(takesLocks, work));
	}

	/**
	 * Does the same for a long write that takes no locks and can be repeated. It first
	 * tries a pooled connection, unless the caller may be holding one.
	 */
	<T> T writeInBulk(Function<SqlSession, T> work) {
		Optional<T> written = Optional.empty();
		try {
			if (TransactionSynchronizationManager.getResourceMap().isEmpty()) {
				written = onPooled(steadyPlans, WRITE_TIMEOUT, work);
			}
		}
		catch (DataAccessException ex) {
			// The pool may be used up, which does not affect the reserved connections.
		}
		return written.orElseGet(() -> writeApart(false, work));
	}

	/**
	 * Writes on a pooled connection to PostgreSQL, for a caller who holds none. Gives
	 * nothing if the work meets a lock.
	 */
	<T> Optional<T> writeUnlessLocked(Function<SqlSession, T> work) {
		try {
			return onPooled(withoutWaits.obtain(), WRITE_TIMEOUT, work);
		}
		catch (DataAccessException ex) {
			// PostgreSQL reports some lock timeouts as a cancelled statement.
			if (ex instanceof ConcurrencyFailureException
					|| (ex.getCause() instanceof SQLException cause && CANCELLED.equals(cause.getSQLState()))) {
				return Optional.empty();
			}
			throw ex;
		}
	}

	private <T> ConnectionWork<T> withoutLockWaits(boolean takesLocks, Function<SqlSession, T> work) {
		return (connection) -> {
			SqlSession sql = new SqlSession(connection, dialect, statements, steadyPlans);
			return takesLocks ? sql.withoutWaiting(() -> work.apply(sql)) : work.apply(sql);
		};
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
		Optional<T> result;
		if (!TransactionSynchronizationManager.hasResource(dataSource)) {
			result = onOpenInView(steadyPlans, work).or(() -> onPooled(steadyPlans, READ_TIMEOUT, work));
		}
		else {
			// An ended transaction's snapshot may lack the caller's latest write.
			result = callerTransaction.hasEnded() ? Optional.empty() : onBound(work);
		}
		return result.orElseGet(() -> onLent(work));
	}

	private <T> Optional<T> onBound(Function<SqlSession, T> work) {
		Connection connection = DataSourceUtils.getConnection(dataSource);
		try {
			return isOurs(connection) ? Optional.of(work.apply(session(connection))) : Optional.empty();
		}
		finally {
			DataSourceUtils.releaseConnection(connection, dataSource);
		}
	}

	/** Uses the connection that open-in-view holds for a web request, if there is one. */
	private <T> Optional<T> onOpenInView(StatementWrapper wrapper, Function<SqlSession, T> work) {
		return JPA_PRESENT ? OpenInView.use(dataSource, (connection) -> autoCommitting(connection, wrapper, work))
				: Optional.empty();
	}

	/**
	 * Drivers wait for ever by default, so one connection that has gone silent would hold
	 * up every enqueue that is grouped behind it.
	 */
	private <T> Optional<T> onPooled(StatementWrapper wrapper, Duration patience, Function<SqlSession, T> work) {
		try (Connection connection = dataSource.getConnection()) {
			int timeout = connection.getNetworkTimeout();
			connection.setNetworkTimeout(Runnable::run, (timeout > 0) ? timeout : (int) patience.toMillis());
			try {
				return autoCommitting(connection, wrapper, work);
			}
			catch (ReadOnlyException ex) {
				// Nothing is written. The reserved connections look for the new primary.
				return Optional.empty();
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

	/** Does nothing on a connection that has been routed to another database. */
	private <T> Optional<T> autoCommitting(Connection connection, StatementWrapper wrapper,
			Function<SqlSession, T> work) throws SQLException {
		boolean autoCommit = connection.getAutoCommit();
		connection.setAutoCommit(true);
		try {
			return isOurs(connection)
					? Optional.of(work.apply(new SqlSession(connection, dialect, statements, wrapper)))
					: Optional.empty();
		}
		finally {
			if (!autoCommit && !connection.isClosed()) {
				connection.setAutoCommit(false);
			}
		}
	}

	SqlSession session(Connection connection) {
		return new SqlSession(connection, dialect, statements, StatementWrapper.NONE);
	}

	@Override
	public void close() {
		reserved.close();
	}

}
