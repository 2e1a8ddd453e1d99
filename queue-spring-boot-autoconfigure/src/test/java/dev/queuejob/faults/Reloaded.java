package dev.queuejob.faults;

import java.util.List;

import dev.queuejob.QueueJob;

/**
 * An application's handler, which a test loads again and again.
 *
 * @param ran takes the class loader of each payload
 */
public record Reloaded(List<Object> ran) {

	@QueueJob("${test.queue}")
	void run(Note note) {
		ran.add(note.getClass().getClassLoader());
	}

	record Note(String text) {
	}

}
