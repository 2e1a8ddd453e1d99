package dev.queuejob.internal.store;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.queuejob.JobError;
import dev.queuejob.JobInfo;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.DataAccessResourceFailureException;

/**
 * Collects a page of jobs that may be larger than the heap. It keeps payloads and errors
 * in memory up to a budget, and the rest in a temporary file. So the page is whole, and
 * stays as it was read whatever happens to the jobs afterwards.
 */
public final class JobPage {

	private static final long HEAP_BUDGET = Runtime.getRuntime().maxMemory() / 16;

	/**
	 * The JDK keeps a direct buffer for each thread, as large as its largest transfer.
	 */
	private static final int TRANSFER_BYTES = 64 << 10;

	private final List<Item> items = new ArrayList<>();

	private long room;

	private @Nullable FileChannel file;

	public JobPage() {
		this(HEAP_BUDGET);
	}

	JobPage(long heapBudget) {
		this.room = heapBudget;
	}

	/** Returns the job with other errors and another payload. */
	public static JobInfo withContent(JobInfo job, List<JobError> errors, String payload) {
		return new JobInfo(job.id(), job.queue(), job.state(), job.attempt(), job.priority(), job.enqueuedAt(),
				job.scheduledAt(), job.startedAt(), job.finishedAt(), job.key(), job.orderKey(), job.progress(), errors,
				payload, job.headers(), job.tags(), job.expiresAt(), job.parentId(), job.reason());
	}

	/** Returns how many characters a job's payload and errors have. */
	public static long contentLength(JobInfo job) {
		long length = job.payload().length();
		for (JobError error : job.errors()) {
			length += Stream.of(error.type(), error.message(), error.stackTrace())
				.filter(Objects::nonNull)
				.mapToLong(String::length)
				.sum();
		}
		return length;
	}

	public void add(JobInfo job) {
		long bytes = Character.BYTES * contentLength(job);
		if (bytes <= room) {
			room -= bytes;
			items.add(new Item(job, () -> job));
			return;
		}
		JobInfo head = withContent(job, List.of(), "");
		Extent errors = write(StoredJson.write(job.errors()));
		Extent payload = write(job.payload());
		items.add(new Item(head, () -> withContent(head, StoredJson.errors(errors.read()), payload.read())));
	}

	/** Sorts the jobs by anything but their payloads and errors. */
	public void sort(Comparator<JobInfo> order) {
		items.sort(Comparator.comparing(Item::head, order));
	}

	/**
	 * Returns the jobs. One that is in the file is read each time that it is asked for.
	 */
	public List<JobInfo> toList() {
		List<JobInfo> jobs = new AbstractList<>() {

			@Override
			public JobInfo get(int index) {
				return items.get(index).whole().get();
			}

			@Override
			public int size() {
				return items.size();
			}

		};
		return (file != null) ? jobs : new ArrayList<>(jobs);
	}

	/**
	 * The JDK closes the file once the list has been garbage-collected. The part of the
	 * list that is in memory fills the heap, so few lists can be waiting for that.
	 */
	private Extent write(String text) {
		try {
			if (file == null) {
				file = FileChannel.open(Files.createTempFile("queue-page", null), StandardOpenOption.READ,
						StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
			}
			byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
			Extent extent = new Extent(file, file.position(), bytes.length);
			for (int done = 0; done < bytes.length;) {
				done += file.write(part(bytes, done));
			}
			return extent;
		}
		catch (IOException ex) {
			throw new DataAccessResourceFailureException("A page of jobs is too large for the heap, and java.io.tmpdir "
					+ "cannot take the rest. Ask for fewer jobs.", ex);
		}
	}

	private static ByteBuffer part(byte[] bytes, int from) {
		return ByteBuffer.wrap(bytes, from, Math.min(TRANSFER_BYTES, bytes.length - from));
	}

	private record Item(JobInfo head, Supplier<JobInfo> whole) {
	}

	/** Where a text is in the file. */
	private record Extent(FileChannel file, long position, int length) {

		String read() {
			byte[] bytes = new byte[length];
			try {
				for (int done = 0; done < length;) {
					int read = file.read(part(bytes, done), position + done);
					if (read < 0) {
						throw new EOFException();
					}
					done += read;
				}
			}
			catch (IOException ex) {
				throw new DataAccessResourceFailureException("Could not read a listed job from its temporary file", ex);
			}
			return new String(bytes, StandardCharsets.UTF_8);
		}

	}

}
