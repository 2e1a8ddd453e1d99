package dev.queuejob.entity;

import java.util.function.Consumer;

import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import org.hibernate.annotations.EmbeddedColumnNaming;

/** An entity with a job for each kind of handler. */
@Entity
@Table(indexes = { @Index(columnList = "classify_status, classify_due_at"),
		@Index(columnList = "resize_status, resize_due_at"), @Index(columnList = "archive_status, archive_due_at") })
class Photo {

	@Id
	@GeneratedValue
	Long id;

	@Version
	Integer version;

	boolean uploaded = true;

	String label;

	@Embedded
	@EmbeddedColumnNaming("classify_%s")
	EntityJob classify = EntityJob.notQueued();

	@Embedded
	@EmbeddedColumnNaming("resize_%s")
	EntityJob resize = EntityJob.notQueued();

	@Embedded
	@EmbeddedColumnNaming("archive_%s")
	EntityJob archive = EntityJob.notQueued();

	static Photo with(Consumer<Photo> setUp) {
		Photo photo = new Photo();
		setUp.accept(photo);
		return photo;
	}

	static Photo toClassify() {
		return with((photo) -> photo.classify = EntityJob.ready());
	}

	static Photo toResize() {
		return with((photo) -> photo.resize = EntityJob.ready());
	}

}
