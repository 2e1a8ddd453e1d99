package dev.queuejob.sample;

import dev.queuejob.entity.EntityJob;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.Index;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import org.hibernate.annotations.EmbeddedColumnNaming;
import org.jspecify.annotations.Nullable;

/** A photo, which is announced first and uploaded afterwards. Its row is its job. */
@Entity
@Table(indexes = @Index(columnList = "classify_status, classify_due_at"))
class Photo {

	@Id
	@GeneratedValue
	private long id;

	@Version
	private int version;

	private boolean uploaded;

	private int width;

	private int height;

	private @Nullable String category;

	@Embedded
	@EmbeddedColumnNaming("classify_%s")
	private EntityJob classify = EntityJob.ready();

	long getId() {
		return id;
	}

	boolean isUploaded() {
		return uploaded;
	}

	double getAspectRatio() {
		return (double) width / height;
	}

	@Nullable String getCategory() {
		return category;
	}

	EntityJob getClassify() {
		return classify;
	}

	void upload(int width, int height) {
		this.uploaded = true;
		this.width = width;
		this.height = height;
	}

	void setCategory(String category) {
		this.category = category;
	}

}
