package dev.queuejob.testing;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import javax.sql.DataSource;

import dev.queuejob.autoconfigure.jpa.QueueJpaAutoConfiguration;

import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcClientAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.util.function.ThrowingSupplier;

/** An empty schema or database of its own. */
public final class SqlBackend implements TestBackend {

	private static final Map<String, Boolean> IS_MYSQL = new ConcurrentHashMap<>();

	private final String url;

	private final String user;

	private final String password;

	private final String drop;

	private AutoCloseable pooler = () -> {
	};

	private SqlBackend(String url, String user, String password, String drop) {
		String options = System.getenv("QUEUE_TEST_" + url.split(":", 3)[1].toUpperCase(Locale.ROOT) + "_OPTIONS");
		this.url = (options == null || url.contains(options)) ? url : plus(url, options);
		this.user = user;
		this.password = password;
		this.drop = drop;
	}

	public static SqlBackend h2() {
		return new SqlBackend("jdbc:h2:mem:" + TestBackend.uniqueName() + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=10000", "sa",
				"", "shutdown");
	}

	/** Logs in as {@code PGUSER} with {@code PGPASSWORD}, by default as postgres. */
	public static SqlBackend postgresql() {
		return postgresql(TestServer.POSTGRESQL.authority(), environment("PGUSER", "postgres"),
				environment("PGPASSWORD", ""));
	}

	static SqlBackend postgresql(String authority, String user, String password) {
		String schema = TestBackend.uniqueName();
		SqlBackend backend = new SqlBackend("jdbc:postgresql://" + authority + "/postgres?currentSchema=" + schema,
				user, password, "drop schema " + schema + " cascade");
		backend.jdbc().sql("create schema " + schema).update();
		return backend;
	}

	/** PostgreSQL behind a PgBouncer of its own, in transaction mode. */
	public static SqlBackend pgBouncer() {
		return (SqlBackend) new PgBouncerProcess().start().backend();
	}

	/** MariaDB through its own driver, or MySQL through its own if that is the server. */
	public static SqlBackend mariadb() {
		SqlBackend server = new SqlBackend("jdbc:mysql://" + TestServer.MARIADB.authority() + "/",
				environment("MYSQL_USER", "root"), environment("MYSQL_PWD", ""), "");
		return onMariaDb(IS_MYSQL.computeIfAbsent(server.url, (url) -> server.isMysql()) ? "mysql" : "mariadb");
	}

	/**
	 * MariaDB through MySQL's driver, which differs in how it batches, counts and binds.
	 */
	public static SqlBackend mysqlDriver() {
		return onMariaDb("mysql");
	}

	/**
	 * Logs in as {@code MYSQL_USER} with {@code MYSQL_PWD}, by default as root. Latin-1
	 * is the hard case.
	 */
	private static SqlBackend onMariaDb(String driver) {
		return onMariaDb(driver, TestServer.MARIADB.authority(), environment("MYSQL_USER", "root"),
				environment("MYSQL_PWD", ""));
	}

	static SqlBackend onMariaDb(String driver, String authority, String user, String password) {
		String name = TestBackend.uniqueName();
		String server = "jdbc:" + driver + "://" + authority + "/";
		new SqlBackend(server, user, password, "").jdbc()
			.sql("create database " + name + " character set latin1")
			.update();
		return new SqlBackend(server + name, user, password, "drop database " + name);
	}

	private static String environment(String name, String otherwise) {
		return System.getenv().getOrDefault(name, otherwise);
	}

	/** Returns the same schema behind a pooler, which ends when that is closed. */
	SqlBackend through(String poolerUrl, AutoCloseable pooler) {
		SqlBackend pooled = new SqlBackend(poolerUrl, user, password, drop);
		pooled.pooler = pooler;
		return pooled;
	}

	/** Returns the same schema with more in its URL, such as {@code name=value}. */
	public SqlBackend with(String option) {
		return new SqlBackend(plus(url, option), user, password, drop);
	}

	private static String plus(String url, String option) {
		return url + (url.startsWith("jdbc:h2") ? ";" : (url.contains("?") ? "&" : "?")) + option;
	}

	/** Returns the properties that give any MariaDB the snapshot isolation of 11.6. */
	public String[] strictSnapshots() {
		return url.startsWith("jdbc:mariadb:")
				? new String[] { "spring.datasource.hikari.connection-init-sql=set innodb_snapshot_isolation = on" }
				: new String[0];
	}

	/** Returns a data source with no pool, which is apart from every node's. */
	public DataSource dataSource() {
		return new DriverManagerDataSource(url, user, password);
	}

	/** Returns whether the server is MySQL itself, rather than MariaDB or another. */
	public boolean isMysql() {
		return url.matches("jdbc:(mysql|mariadb):.*")
				&& !jdbc().sql("select version()").query(String.class).single().contains("MariaDB");
	}

	/**
	 * That driver fails to list this server's keywords, so Hibernate finds no dialect.
	 */
	public boolean isMariaDb11ThroughMysqlDriver() {
		return url.startsWith("jdbc:mysql:")
				&& jdbc().sql("select version()").query(String.class).single().matches("1[1-9]\\..*MariaDB.*");
	}

	public JdbcClient jdbc() {
		return JdbcClient.create(dataSource());
	}

	@Override
	public Map<String, String> properties() {
		return Map.of("spring.datasource.url", url, "spring.datasource.username", user, "spring.datasource.password",
				password, "spring.datasource.hikari.minimum-idle", "0");
	}

	@Override
	public List<Class<?>> autoConfigurations() {
		return List.of(DataSourceAutoConfiguration.class, DataSourceTransactionManagerAutoConfiguration.class,
				TransactionAutoConfiguration.class, JdbcTemplateAutoConfiguration.class,
				JdbcClientAutoConfiguration.class, QueueJpaAutoConfiguration.class);
	}

	@Override
	public void close() {
		ThrowingSupplier.of(() -> {
			try (AutoCloseable closing = pooler) {
				return jdbc().sql(drop).update();
			}
		}).get();
	}

}
