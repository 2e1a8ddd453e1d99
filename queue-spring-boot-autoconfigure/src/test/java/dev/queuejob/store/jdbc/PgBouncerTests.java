package dev.queuejob.store.jdbc;

import dev.queuejob.store.DirectoryModelContract;
import dev.queuejob.store.JobDirectoryContract;
import dev.queuejob.store.JobStoreContract;
import dev.queuejob.store.KeysAndLimitsContract;
import dev.queuejob.testing.PgBouncerProcess;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.worker.CrashContract;
import dev.queuejob.worker.JobsContract;
import dev.queuejob.worker.ManagedJobsContract;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The contracts on PostgreSQL behind PgBouncer in transaction mode. */
@Tag("slow")
class PgBouncerTests {

	private static SqlBackend pooled() {
		return (SqlBackend) new PgBouncerProcess().start().backend();
	}

	@Nested
	class Store extends JobStoreContract {

		Store() {
			super(PgBouncerTests::pooled);
		}

	}

	@Nested
	class Directory extends JobDirectoryContract {

		Directory() {
			super(PgBouncerTests::pooled);
		}

	}

	@Nested
	class KeysAndLimits extends KeysAndLimitsContract {

		KeysAndLimits() {
			super(PgBouncerTests::pooled);
		}

	}

	@Nested
	class Modelled extends DirectoryModelContract {

		Modelled() {
			super(PgBouncerTests::pooled);
		}

	}

	@Nested
	class Jobs extends JobsContract {

		Jobs() {
			super(PgBouncerTests::pooled);
		}

	}

	@Nested
	class ManagedJobs extends ManagedJobsContract {

		ManagedJobs() {
			super(PgBouncerTests::pooled);
		}

	}

	@Nested
	class Crashes extends CrashContract {

		Crashes() {
			super(PgBouncerTests::pooled);
		}

	}

	@Nested
	class Transactions extends TransactionsContract {

		Transactions() {
			super(PgBouncerTests::pooled);
		}

	}

	@Nested
	class Tables extends SchemaContract {

		Tables() {
			super(PgBouncerTests::pooled, Dialect.POSTGRESQL);
		}

	}

	@Nested
	class ExactlyOnce extends ExactlyOnceContract {

		ExactlyOnce() {
			super(PgBouncerTests::pooled);
		}

	}

}
