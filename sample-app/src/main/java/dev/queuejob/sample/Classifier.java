package dev.queuejob.sample;

import dev.queuejob.QueueJob;
import dev.queuejob.entity.EntityQueue;

import org.springframework.stereotype.Component;

/** Sorts photos by their shape, where a real service would ask a model. */
@Component
class Classifier {

	/** The category and the job's success are committed together. */
	@QueueJob("classify-photo")
	@EntityQueue(entity = Photo.class, state = "classify", runIf = "uploaded = true")
	void classify(Photo photo) {
		if (photo.getAspectRatio() >= 2) {
			photo.setCategory("panorama");
		}
		else {
			photo.setCategory((photo.getAspectRatio() >= 1) ? "landscape" : "portrait");
		}
	}

}
