package dev.queuejob.testing;

import java.util.List;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A PostgreSQL server of a test's own, with the default durability. */
public final class PostgresqlProcess extends UnprivilegedServer {

	public PostgresqlProcess() {
		super("ready to accept connections");
		prepare("initdb", "--pgdata=data", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale",
				"--no-sync");
	}

	@Override
	protected List<String> command() {
		return List.of("postgres", "-D", "data", "-h", "127.0.0.1", "-p", Integer.toString(port), "-k", "", "-c",
				"dynamic_shared_memory_type=mmap");
	}

	@Override
	public SqlBackend backend() {
		return SqlBackend.postgresql(authority(), "postgres", "");
	}

	/** Makes every session refuse writes, or take them again. */
	public void setReadOnly(boolean readOnly) {
		JdbcClient jdbc = JdbcClient
			.create(new DriverManagerDataSource("jdbc:postgresql://" + authority() + "/postgres", "postgres", ""));
		jdbc.sql("alter system set default_transaction_read_only = " + readOnly).update();
		jdbc.sql("select pg_reload_conf()").query().singleValue();
	}

}
