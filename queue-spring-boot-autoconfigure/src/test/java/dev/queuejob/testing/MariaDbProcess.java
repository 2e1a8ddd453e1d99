package dev.queuejob.testing;

import java.util.List;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A MariaDB server of a test's own, with the default durability. */
public final class MariaDbProcess extends UnprivilegedServer {

	public MariaDbProcess() {
		super("ready for connections");
		prepare("mariadb-install-db", "--no-defaults", "--datadir=" + directory.resolve("data"),
				"--auth-root-authentication-method=normal", "--skip-test-db");
	}

	@Override
	protected List<String> command() {
		return List.of("mariadbd", "--no-defaults", "--datadir=" + directory.resolve("data"),
				"--socket=" + directory.resolve("socket"), "--bind-address=127.0.0.1", "--port=" + port);
	}

	/** Its user is an ordinary one, since root could write to a read-only server. */
	@Override
	public SqlBackend backend() {
		asRoot("create user if not exists app@localhost");
		asRoot("grant all on `t%`.* to app@localhost");
		return SqlBackend.onMariaDb("mariadb", authority(), "app", "");
	}

	/** Makes every session refuse writes, or take them again. */
	public void setReadOnly(boolean readOnly) {
		asRoot("set global read_only = " + readOnly);
	}

	private void asRoot(String statement) {
		JdbcClient.create(new DriverManagerDataSource("jdbc:mariadb://" + authority() + "/", "root", ""))
			.sql(statement)
			.update();
	}

}
