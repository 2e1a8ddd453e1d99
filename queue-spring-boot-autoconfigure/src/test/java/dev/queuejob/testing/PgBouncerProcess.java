package dev.queuejob.testing;

import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

import org.springframework.util.function.ThrowingSupplier;

/** PgBouncer in transaction mode, in front of the PostgreSQL that all tests share. */
public final class PgBouncerProcess extends UnprivilegedServer {

	private final SqlBackend database = SqlBackend.postgresql();

	public PgBouncerProcess() {
		super("process up");
	}

	/** Round-robin gives each transaction another session than the one before it. */
	@Override
	protected List<String> command() {
		InetSocketAddress server = TestServer.POSTGRESQL.address();
		Map<String, String> login = database.properties();
		String password = login.get("spring.datasource.password");
		String settings = """
				[databases]
				postgres = host=%s port=%d user=%s %s connect_query='set search_path = %s'
				[pgbouncer]
				listen_addr = 127.0.0.1
				listen_port = %d
				unix_socket_dir =
				auth_type = any
				pool_mode = transaction
				server_round_robin = 1
				max_client_conn = 500
				ignore_startup_parameters = extra_float_digits
				log_connections = 0
				log_disconnections = 0
				""".formatted(server.getHostString(), server.getPort(), login.get("spring.datasource.username"),
				password.isEmpty() ? "" : "password=" + password,
				database.jdbc().sql("select current_schema()").query(String.class).single(), port);
		return List.of("pgbouncer",
				ThrowingSupplier.of(() -> Files.writeString(directory.resolve("pgbouncer.ini"), settings))
					.get()
					.toString());
	}

	/** Closing the backend also ends PgBouncer. */
	@Override
	public SqlBackend backend() {
		return database.through("jdbc:postgresql://" + authority() + "/postgres?prepareThreshold=0", this);
	}

}
