package dev.queuejob.benchmarks;

import dev.queuejob.entity.EntityJob;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import org.hibernate.annotations.EmbeddedColumnNaming;

/** The entity whose rows are jobs, with about 100 bytes of its own. */
@Entity
@Table(indexes = @Index(columnList = "scan_status, scan_due_at"))
class Document {

	@Id
	int id;

	int scans;

	String title = "";

	@Embedded
	@EmbeddedColumnNaming("scan_%s")
	EntityJob scan = EntityJob.ready();

}
