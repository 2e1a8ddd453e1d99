package dev.queuejob.internal.workflow;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.JobJournal;
import dev.queuejob.internal.store.JournalEntry;
import dev.queuejob.internal.support.Limits;

/**
 * Reads one job's journal.
 *
 * @param store the journal of the job's store
 * @param queue the job's queue
 * @param jobId the job's id
 */
record Journal(JobJournal store, String queue, String jobId) {

	private static final int SHORT = 32;

	List<JournalEntry> page(String prefix, String after, int limit) {
		return store.read(queue, jobId, prefix, after, limit);
	}

	/** Returns all of its entries, if they are few and small. */
	Optional<List<JournalEntry>> wholeIfShort() {
		return Optional.of(page("", "", SHORT)).filter((entries) -> entries.size() < SHORT && !isFull(entries));
	}

	Optional<JournalEntry> first(String prefix) {
		return page(prefix, "", 1).stream().findFirst();
	}

	/** Reads the entries with a prefix a page at a time, as they are asked for. */
	Stream<JournalEntry> stream(String prefix, String after) {
		return StreamSupport.stream(Spliterators.spliteratorUnknownSize(iterator(prefix, after), Spliterator.ORDERED),
				false);
	}

	/** Does the same as an iterator. */
	Iterator<JournalEntry> iterator(String prefix, String after) {
		return new Iterator<>() {

			private Iterator<JournalEntry> page = Collections.emptyIterator();

			private String last = after;

			private boolean more = true;

			@Override
			public boolean hasNext() {
				if (more && !page.hasNext()) {
					List<JournalEntry> entries = page(prefix, last, Limits.MAX_BATCH);
					more = isFull(entries);
					page = entries.iterator();
				}
				return page.hasNext();
			}

			@Override
			public JournalEntry next() {
				JournalEntry entry = page.next();
				last = entry.name();
				return entry;
			}

		};
	}

	/**
	 * A store may end a page with a large entry early, and small entries cannot fill a
	 * page's bytes.
	 */
	private static boolean isFull(List<JournalEntry> page) {
		return page.size() == Limits.MAX_BATCH
				|| page.stream().anyMatch((entry) -> entry.value().length > Batches.MAX_BYTES / Limits.MAX_BATCH);
	}

}
