package dev.queuejob.store.jdbc;

import dev.queuejob.store.DirectoryModelContract;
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
import org.junit.jupiter.api.Tag;

/** The contracts on PostgreSQL behind PgBouncer in transaction mode. */
@Tag("slow")
class PgBouncerTests {

	@Nested
	class Store extends JobStoreContract {

		Store() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class Directory extends JobDirectoryContract {

		Directory() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class KeysAndLimits extends KeysAndLimitsContract {

		KeysAndLimits() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class Modelled extends DirectoryModelContract {

		Modelled() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class Jobs extends JobsContract {

		Jobs() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class ManagedJobs extends ManagedJobsContract {

		ManagedJobs() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class Crashes extends CrashContract {

		Crashes() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class Callbacks extends CallbacksContract {

		Callbacks() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class Transactions extends TransactionsContract {

		Transactions() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class Tables extends SchemaContract {

		Tables() {
			super(SqlBackend::pgBouncer, Dialect.POSTGRESQL);
		}

	}

	@Nested
	class ExactlyOnce extends ExactlyOnceContract {

		ExactlyOnce() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class TimerState extends TimerDirectoryContract {

		TimerState() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class Timers extends TimersContract {

		Timers() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class RunTimeTimers extends RunTimeTimersContract {

		RunTimeTimers() {
			super(SqlBackend::pgBouncer);
		}

	}

	@Nested
	class TimerProcesses extends TimerProcessContract {

		TimerProcesses() {
			super(SqlBackend::pgBouncer, 0);
		}

	}

}
