package dev.queuejob.faults;

import dev.queuejob.store.DirectoryModelContract;
import dev.queuejob.testing.MariaDbProcess;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.testing.TestServer;
import org.junit.jupiter.api.Nested;

/** The faults on MariaDB. */
class MariaDbFaultTests {

	@Nested
	class Modelled extends DirectoryModelContract {

		Modelled() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Deploys extends DeployContract {

		Deploys() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Processes extends ProcessFaultsContract {

		Processes() {
			super(SqlBackend::mariadb, TestServer.MARIADB);
		}

	}

	@Nested
	class Network extends NetworkFaultsContract {

		Network() {
			super(SqlBackend::mariadb, TestServer.MARIADB);
		}

	}

	@Nested
	class Server extends ServerFaultsContract.WithReadOnly<MariaDbProcess> {

		Server() {
			super(MariaDbProcess::new, MariaDbProcess::setReadOnly);
		}

	}

	@Nested
	class SetUp extends SetUpFaultsContract {

		SetUp() {
			super(SqlBackend::mariadb);
		}

		@Override
		AutoCloseable createUserWithoutDdl(String user) {
			String account = user + "@"
					+ jdbc().sql("select quote(substring_index(user(), '@', -1))").query(String.class).single();
			jdbc().sql("grant select, insert, update, delete on * to " + account + " identified by '" + user + "'")
				.update();
			return () -> jdbc().sql("drop user " + account).update();
		}

	}

	@Nested
	class OldSnapshot extends OldSnapshotContract {

		OldSnapshot() {
			super(MariaDbProcess::new, "optimize table queue_job");
		}

	}

}
