package dev.queuejob.entity;

import dev.queuejob.testing.SqlBackend;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** Entity queues on MariaDB. */
class MariaDbEntityTests {

	@Nested
	class Saving extends SavingContract {

		Saving() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Running extends RunningContract {

		Running() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Mappings extends ShapesContract {

		Mappings() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	class Migration extends MigrationContract {

		Migration() {
			super(SqlBackend::mariadb);
		}

	}

	@Nested
	@Tag("slow")
	class Nodes extends NodesContract {

		Nodes() {
			super(SqlBackend::mariadb);
		}

	}

}
