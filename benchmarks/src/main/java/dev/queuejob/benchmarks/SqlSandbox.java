package dev.queuejob.benchmarks;

import java.util.Map;

import com.zaxxer.hikari.HikariDataSource;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * A schema in PostgreSQL or a database in MariaDB.
 *
 * @param name its name
 * @param url its JDBC URL
 * @param user who logs in, with no password
 */
record SqlSandbox(String name, String url, String user) implements Sandbox {

	static final int POOL_SIZE = 20;

	static SqlSandbox postgresql() {
		String name = Sandbox.uniqueName();
		SqlSandbox sandbox = new SqlSandbox(name, "jdbc:postgresql://127.0.0.1:5432/postgres?currentSchema=" + name,
				"postgres");
		sandbox.execute("create schema " + name);
		return sandbox;
	}

	static SqlSandbox mariadb() {
		String name = Sandbox.uniqueName();
		return new SqlSandbox(name, "jdbc:mariadb://127.0.0.1:3306/" + name + "?createDatabaseIfNotExist=true", "root");
	}

	boolean isPostgresql() {
		return url.startsWith("jdbc:postgresql");
	}

	JdbcClient jdbc() {
		return JdbcClient.create(new DriverManagerDataSource(url, user, ""));
	}

	/** Returns a pool for a peer, of the size that Queue gets. */
	HikariDataSource pool() {
		HikariDataSource pool = new HikariDataSource();
		pool.setJdbcUrl(url);
		pool.setUsername(user);
		pool.setMaximumPoolSize(POOL_SIZE);
		return pool;
	}

	void execute(String sql) {
		new JdbcTemplate(new DriverManagerDataSource(url, user, "")).execute(sql);
	}

	@Override
	public Map<String, String> properties() {
		return Map.of("queue.backend", "jpa", "spring.datasource.url", url, "spring.datasource.username", user,
				"spring.datasource.hikari.maximum-pool-size", Integer.toString(POOL_SIZE));
	}

	@Override
	public void settle() {
		jdbc().sql("select table_name from information_schema.tables where table_schema = ?")
			.param(name)
			.query(String.class)
			.list()
			.forEach((table) -> execute((isPostgresql() ? "vacuum analyze " : "analyze table ") + table));
	}

	@Override
	public void close() {
		execute(isPostgresql() ? "drop schema " + name + " cascade" : "drop database " + name);
	}

}
