package dev.queuejob.entity;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

import dev.queuejob.JobContext;
import dev.queuejob.QueueJob;

/** The handlers of {@link Photo}'s queues, which do what the current test tells them. */
class PhotoHandlers {

	/** The id of each row that a run has been given, in order. */
	final List<Long> runs = new CopyOnWriteArrayList<>();

	volatile Step<Photo> onClassify;

	volatile Step<Long> onResize;

	volatile Step<List<Photo>> onArchive;

	PhotoHandlers() {
		reset();
	}

	final void reset() {
		runs.clear();
		onClassify = (photo, job) -> photo.label = "cat";
		onResize = (id, job) -> {
		};
		onArchive = (photos, job) -> photos.forEach((photo) -> photo.label = "archived");
	}

	@QueueJob(value = "classify", maxAttempts = 2)
	@EntityQueue(entity = Photo.class, state = "classify", runIf = "uploaded = true -- with a comment")
	void classify(Photo photo, JobContext job) throws Throwable {
		runs.add(photo.id);
		onClassify.run(photo, job);
	}

	@QueueJob(value = "resize", maxAttempts = 2)
	@EntityQueue(entity = Photo.class, state = "resize")
	void resize(long id, JobContext job) throws Throwable {
		runs.add(id);
		onResize.run(id, job);
	}

	@QueueJob(value = "archive", batchSize = 10, concurrency = 1)
	@EntityQueue(entity = Photo.class, state = "archive")
	void archive(List<Photo> photos, JobContext job) throws Throwable {
		photos.forEach((photo) -> runs.add(photo.id));
		onArchive.run(photos, job);
	}

	interface Step<T> {

		void run(T payload, JobContext job) throws Throwable;

	}

}
