package dev.queuejob.store.jdbc;

import dev.queuejob.store.JobDirectoryContract;
import dev.queuejob.store.JobStoreContract;
import dev.queuejob.store.KeysAndLimitsContract;
import dev.queuejob.store.TimerDirectoryContract;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.timer.RunTimeTimersContract;
import dev.queuejob.timer.TimerProcessContract;
import dev.queuejob.timer.TimersContract;
import dev.queuejob.worker.CrashContract;
import dev.queuejob.worker.JobsContract;
import dev.queuejob.worker.ManagedJobsContract;
import org.junit.jupiter.api.Nested;

/** The contracts on MariaDB. */
class MariaDbTests {

	@Nested
	class Store extends JobStoreContract {

		Store() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Directory extends JobDirectoryContract {

		Directory() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class KeysAndLimits extends KeysAndLimitsContract {

		KeysAndLimits() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Jobs extends JobsContract {

		Jobs() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class ManagedJobs extends ManagedJobsContract {

		ManagedJobs() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Crashes extends CrashContract {

		Crashes() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Callbacks extends CallbacksContract {

		Callbacks() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Transactions extends TransactionsContract {

		Transactions() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Tables extends SchemaContract {

		Tables() {
			super(SqlBackend::mariadb, Dialect.MYSQL);
		}

	}

	@Nested
	class ExactlyOnce extends ExactlyOnceContract {

		ExactlyOnce() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class TimerState extends TimerDirectoryContract {

		TimerState() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Timers extends TimersContract {

		Timers() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class RunTimeTimers extends RunTimeTimersContract {

		RunTimeTimers() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class TimerProcesses extends TimerProcessContract {

		TimerProcesses() {
			super(SqlBackend::mariadb, 0);
		}

	}

}
