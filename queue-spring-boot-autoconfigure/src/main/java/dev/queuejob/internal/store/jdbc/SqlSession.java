package dev.queuejob.internal.store.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

import dev.queuejob.internal.store.AfterCommit;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.RecoverableDataAccessException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.PreparedStatementCallback;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.RowMapperResultSetExtractor;
import org.springframework.jdbc.support.SQLExceptionSubclassTranslator;
import org.springframework.jdbc.support.SQLExceptionTranslator;

/** Runs named statements on one connection. */
public final class SqlSession {

	static final RowMapper<String> ID = (row, number) -> row.getString("id");

	private static final SQLExceptionTranslator TRANSLATOR = new SQLExceptionSubclassTranslator();

	private static final int DEADLOCK_TRIES = 4;

	private static final String VALUES = " values ";

	private final Connection connection;

	private final Dialect dialect;

	private final Statements statements;

	private final StatementWrapper wrapper;

	/** The transaction that this session has begun, while one is open. */
	private @Nullable OwnTransaction transaction;

	SqlSession(Connection connection, Dialect dialect, Statements statements, StatementWrapper wrapper) {
		this.connection = connection;
		this.dialect = dialect;
		this.statements = statements;
		this.wrapper = wrapper;
	}

	Connection connection() {
		return connection;
	}

	public Dialect dialect() {
		return dialect;
	}

	/** Returns whether this database has a statement that only some have. */
	boolean has(String name) {
		return statements.has(name);
	}

	public Parameters parameters() {
		return new Parameters(dialect, statements.clock());
	}

	/** Reads the database's clock, in microseconds. */
	public long now() {
		return first("clock", parameters(), (row, number) -> row.getLong(1)).orElseThrow();
	}

	public int update(String name, Parameters parameters) {
		return run(takeDeferred(), name, parameters, PreparedStatement::getUpdateCount);
	}

	/**
	 * Runs a statement whose result is not needed. Within the session's own transaction
	 * on PostgreSQL, it goes out with the next statement, or just before the commit.
	 */
	void updateSoon(String name, Parameters parameters) {
		if (transaction != null && dialect == Dialect.POSTGRESQL) {
			transaction.defer(name, parameters);
		}
		else {
			update(name, parameters);
		}
	}

	/** Changes the rows with these ids, and makes no call if there are none. */
	int updateAll(String name, Collection<String> ids) {
		return ids.isEmpty() ? 0 : update(name, parameters().ids(ids));
	}

	/** Reads the rows with these ids, and makes no call if there are none. */
	<T> List<T> queryAll(String name, Collection<String> ids, RowMapper<T> mapper) {
		return ids.isEmpty() ? List.of() : query(name, parameters().ids(ids), mapper);
	}

	/** MySQL's driver makes a round trip for each row, unless its URL says otherwise. */
	boolean sendsBatchesRowByRow() {
		try {
			return connection.getMetaData().getDriverName().startsWith("MySQL");
		}
		catch (SQLException ex) {
			throw translate("identify the driver", ex);
		}
	}

	/**
	 * Runs an insert of one row as one statement for all of these rows, and counts them.
	 */
	int insertRows(String name, List<Parameters> rows) {
		sendDeferred();
		NamedStatement insert = statements.get(name);
		String single = insert.textFor(rows.get(0));
		String values = single.substring(single.indexOf(VALUES) + VALUES.length());
		try (PreparedStatement statement = connection
			.prepareStatement(single + (", " + values).repeat(rows.size() - 1))) {
			int index = 1;
			for (Parameters row : rows) {
				index = insert.bind(statement, index, row);
			}
			return statement.executeUpdate();
		}
		catch (SQLException ex) {
			throw translate(name, ex);
		}
	}

	/** Runs an insert that does nothing if its key is taken, and counts its rows. */
	int insertUnlessPresent(String name, Parameters parameters) {
		try {
			return update(name, parameters);
		}
		catch (DuplicateKeyException ex) {
			// H2 has no such clause, but neither does the error spoil its transaction.
			if (dialect != Dialect.H2) {
				throw ex;
			}
			return 0;
		}
	}

	public <T> List<T> query(String name, Parameters parameters, RowMapper<T> mapper) {
		return extract(name, parameters, new RowMapperResultSetExtractor<>(mapper));
	}

	public <T> T extract(String name, Parameters parameters, ResultSetExtractor<T> extractor) {
		return run(takeDeferred(), name, parameters, (statement) -> extractor.extractData(statement.getResultSet()));
	}

	public <T> Optional<T> first(String name, Parameters parameters, RowMapper<T> mapper) {
		return query(name, parameters, mapper).stream().findFirst();
	}

	/**
	 * Runs a statement once for each set of parameters, of which there is at least one.
	 */
	void batch(String name, List<Parameters> rows) {
		batch(StatementWrapper.NONE, name, rows);
	}

	/**
	 * Runs a batch that changes rows which may be newer than the transaction's snapshot.
	 * It takes the wrapper if that is a clause, since a batch cannot hold a query.
	 */
	public void updateEach(String name, List<Parameters> rows) {
		batch(wrapper.startsWithQuery() ? StatementWrapper.NONE : wrapper, name, rows);
	}

	private void batch(StatementWrapper chosen, String name, List<Parameters> rows) {
		sendDeferred();
		NamedStatement named = statements.get(name);
		try (PreparedStatement statement = connection.prepareStatement(chosen.around(named.textFor(rows.get(0))))) {
			for (Parameters row : rows) {
				named.bind(statement, 1, row);
				statement.addBatch();
			}
			statement.executeBatch();
		}
		catch (SQLException ex) {
			throw translate(name, ex);
		}
	}

	/**
	 * Runs a query that selects jobs with an {@code id} column and ends in
	 * {@code skip locked}. The jobs returned are locked; those that others have locked
	 * are passed over.
	 */
	<T> List<T> pick(String name, Parameters parameters, RowMapper<T> mapper) {
		if (dialect != Dialect.H2) {
			return query(name, parameters, mapper);
		}
		// H2 would lock every match whatever the limit. So read, lock by id, and read
		// again.
		List<String> candidates = query(name, parameters, ID);
		Set<String> locked = Set.copyOf(query("lock-picked", parameters().ids(candidates), ID));
		return query(name, parameters, (row, number) -> locked.contains(row.getString("id"))
				? Optional.of(mapper.mapRow(row, number)) : Optional.<T>empty())
			.stream()
			.flatMap(Optional::stream)
			.toList();
	}

	/**
	 * Does the work in the connection's open transaction or else in a new one, which is
	 * tried again if it loses a deadlock.
	 */
	public <T> T atomically(Supplier<T> work) {
		return atomically(work, false);
	}

	/** Does the same for one statement, which needs no transaction around it. */
	int updateAtomically(String name, Parameters parameters) {
		return atomically(() -> update(name, parameters), true);
	}

	private <T> T atomically(Supplier<T> work, boolean oneStatement) {
		for (int tries = 1;; tries++) {
			boolean own = false;
			try {
				own = connection.getAutoCommit();
				return (own && !oneStatement) ? inNewTransaction(work) : work.get();
			}
			catch (ConcurrencyFailureException ex) {
				if (!own || tries == DEADLOCK_TRIES || ex instanceof LockTimeoutException) {
					throw ex;
				}
			}
			catch (SQLException ex) {
				throw translate("commit", ex);
			}
		}
	}

	/**
	 * Does the work in a new transaction that waits for no lock, or as briefly as the
	 * database allows.
	 * @throws LockTimeoutException if it meets one
	 */
	<T> T withoutWaiting(Supplier<T> work) {
		return atomically(() -> {
			update("stop-waiting-for-locks", parameters());
			try {
				return work.get();
			}
			finally {
				// PostgreSQL's setting ends with the transaction.
				if (dialect != Dialect.POSTGRESQL) {
					update("wait-for-locks-again", parameters());
				}
			}
		});
	}

	/**
	 * Runs an action once the open transaction, the session's or the caller's, commits.
	 */
	void afterCommit(Runnable action) {
		if (transaction != null) {
			transaction.afterCommit(action);
		}
		else {
			AfterCommit.run(action);
		}
	}

	private <T> T inNewTransaction(Supplier<T> work) throws SQLException {
		connection.setAutoCommit(false);
		OwnTransaction begun = new OwnTransaction();
		transaction = begun;
		T result;
		try {
			result = work.get();
			sendDeferred();
			connection.commit();
		}
		catch (Throwable ex) {
			rollBack(ex);
			throw ex;
		}
		finally {
			transaction = null;
		}
		connection.setAutoCommit(true);
		begun.committed();
		return result;
	}

	/**
	 * A connection that cannot roll back is closed, lest later work join its transaction.
	 */
	private void rollBack(Throwable cause) throws SQLException {
		try {
			connection.rollback();
			connection.setAutoCommit(true);
		}
		catch (SQLException ex) {
			cause.addSuppressed(ex);
			connection.close();
		}
	}

	private List<OwnTransaction.Deferred> takeDeferred() {
		return (transaction != null) ? transaction.takeDeferred() : List.of();
	}

	private void sendDeferred() {
		List<OwnTransaction.Deferred> all = takeDeferred();
		if (!all.isEmpty()) {
			OwnTransaction.Deferred last = all.get(all.size() - 1);
			run(all.subList(0, all.size() - 1), last.name(), last.parameters(), PreparedStatement::getUpdateCount);
		}
	}

	/** Sends a statement behind some others in one round trip, and reads its result. */
	private <T> T run(List<OwnTransaction.Deferred> earlier, String name, Parameters parameters,
			PreparedStatementCallback<T> reader) {
		StatementWrapper chosen = (transaction != null) ? transaction.next(wrapper) : wrapper;
		NamedStatement named = statements.get(name);
		String text = named.textFor(parameters);
		for (int i = earlier.size() - 1; i >= 0; i--) {
			text = statements.get(earlier.get(i).name()).textFor(earlier.get(i).parameters()) + "; " + text;
		}
		try (PreparedStatement statement = connection.prepareStatement(chosen.around(text))) {
			int index = 1;
			for (OwnTransaction.Deferred each : earlier) {
				index = statements.get(each.name()).bind(statement, index, each.parameters());
			}
			named.bind(statement, index, parameters);
			statement.execute();
			for (int ahead = earlier.size() + (chosen.startsWithQuery() ? 1 : 0); ahead > 0; ahead--) {
				statement.getMoreResults();
			}
			return reader.doInPreparedStatement(statement);
		}
		catch (SQLException ex) {
			throw translate(name, ex);
		}
	}

	static DataAccessException translate(String task, SQLException ex) {
		if (LockTimeoutException.describes(ex)) {
			return new LockTimeoutException(task, ex);
		}
		if (ReadOnlyException.describes(ex)) {
			return new ReadOnlyException(task, ex);
		}
		DataAccessException translated = TRANSLATOR.translate(task, null, ex);
		if (translated instanceof RecoverableDataAccessException) {
			// That is how MySQL's driver reports a lost connection.
			return new DataAccessResourceFailureException(translated.getMessage(), ex);
		}
		return (translated != null) ? translated : new UncategorizedSQLException(task, null, ex);
	}

}
