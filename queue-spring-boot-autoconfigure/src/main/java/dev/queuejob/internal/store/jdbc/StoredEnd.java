package dev.queuejob.internal.store.jdbc;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import dev.queuejob.JobState;
import org.jspecify.annotations.Nullable;

/**
 * The end of a watched job, as one item of a row of {@code queue_end}.
 *
 * @param watcher the watcher, which is never empty
 * @param jobId the job's id
 * @param state how it finished, or {@code null} if it was deleted first
 * @param result what its handler returned
 */
record StoredEnd(String watcher, String jobId, @Nullable JobState state, byte @Nullable [] result) {

	private static final int NO_RESULT = -1;

	/** Three lengths and a state. */
	private static final int FRAMING_BYTES = 9;

	/** A state is stored as its position here. */
	private static final List<@Nullable JobState> STATES = Arrays.asList(null, JobState.SUCCEEDED, JobState.DEAD,
			JobState.CANCELLED);

	/** Stands for the watcher of the end before. */
	private static final String SAME_WATCHER = "";

	/** Returns about how large it is when encoded. */
	int bytes() {
		return watcher.length() + jobId.length() + ((result != null) ? result.length : 0);
	}

	static byte[] encode(List<StoredEnd> ends) {
		ByteBuffer out = ByteBuffer.allocate(ends.stream().mapToInt((end) -> end.bytes() + FRAMING_BYTES).sum());
		String watcher = SAME_WATCHER;
		for (StoredEnd end : ends) {
			putText(out, end.watcher.equals(watcher) ? SAME_WATCHER : end.watcher);
			watcher = end.watcher;
			putText(out, end.jobId);
			out.put((byte) STATES.indexOf(end.state));
			out.putInt((end.result != null) ? end.result.length : NO_RESULT);
			if (end.result != null) {
				out.put(end.result);
			}
		}
		return Arrays.copyOf(out.array(), out.position());
	}

	static List<StoredEnd> decode(byte[] bytes) {
		List<StoredEnd> ends = new ArrayList<>();
		String watcher = SAME_WATCHER;
		for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining();) {
			String written = text(in);
			watcher = written.equals(SAME_WATCHER) ? watcher : written;
			String jobId = text(in);
			JobState state = STATES.get(in.get());
			int length = in.getInt();
			ends.add(new StoredEnd(watcher, jobId, state, (length == NO_RESULT) ? null : bytes(in, length)));
		}
		return ends;
	}

	private static void putText(ByteBuffer out, String ascii) {
		out.putShort((short) ascii.length()).put(ascii.getBytes(StandardCharsets.US_ASCII));
	}

	private static String text(ByteBuffer in) {
		return new String(bytes(in, in.getShort()), StandardCharsets.US_ASCII);
	}

	private static byte[] bytes(ByteBuffer in, int length) {
		byte[] bytes = new byte[length];
		in.get(bytes);
		return bytes;
	}

}
