package dev.queuejob.internal.store;

import java.util.Map;

import dev.queuejob.internal.support.JobIds;
import org.jspecify.annotations.Nullable;

/**
 * A job to store.
 *
 * @param queue its queue's name
 * @param id its id, from {@link JobIds}
 * @param payload its encoded payload
 * @param priority from -1000 to 1000
 * @param due when it may start
 * @param key its unique key or replace key
 * @param orderKey jobs that share it run one at a time, in enqueue order
 * @param headers what travels with it, such as its tenant, tags and trace context
 * @param expiry from when it may no longer start
 * @param watcher goes on the job that stands for this one, which may be the holder of its
 * key. See {@link JobWatches}.
 */
public record NewJob(String queue, String id, byte[] payload, int priority, Due due, @Nullable Key key,
		@Nullable String orderKey, Map<String, String> headers, @Nullable Due expiry, @Nullable String watcher) {

	/** The headers of a job whose payload this release has encoded. */
	public static final Map<String, String> CURRENT_FORMAT = Map.of(Delivery.FORMAT, "2");

	/** Returns a job that is due now and has nothing but a payload. */
	public static NewJob of(String queue, byte[] payload) {
		return new NewJob(queue, JobIds.next(), payload, 0, Due.NOW, null, null, Map.of(), null, null);
	}

	/**
	 * Returns the key under which this job waits its turn: its order key or else its
	 * replace key, so that the run which follows a running job does not overlap it.
	 */
	public @Nullable String turnKey() {
		return (orderKey == null && key != null && key.replaces()) ? key.value() : orderKey;
	}

	/**
	 * Returns whether it differs from {@link #of} in anything but its headers and
	 * watcher.
	 */
	public boolean hasOptions() {
		return priority != 0 || !due.isNow() || key != null || orderKey != null || expiry != null;
	}

	public NewJob withId(String id) {
		return new NewJob(queue, id, payload, priority, due, key, orderKey, headers, expiry, watcher);
	}

	public NewJob withPriority(int priority) {
		return new NewJob(queue, id, payload, priority, due, key, orderKey, headers, expiry, watcher);
	}

	public NewJob withDue(Due due) {
		return new NewJob(queue, id, payload, priority, due, key, orderKey, headers, expiry, watcher);
	}

	public NewJob withKey(Key key) {
		return new NewJob(queue, id, payload, priority, due, key, orderKey, headers, expiry, watcher);
	}

	public NewJob withHeaders(Map<String, String> headers) {
		return new NewJob(queue, id, payload, priority, due, key, orderKey, headers, expiry, watcher);
	}

	public NewJob withExpiry(@Nullable Due expiry) {
		return new NewJob(queue, id, payload, priority, due, key, orderKey, headers, expiry, watcher);
	}

	public NewJob withWatcher(String watcher) {
		return new NewJob(queue, id, payload, priority, due, key, orderKey, headers, expiry, watcher);
	}

	public NewJob withOrderKey(String orderKey) {
		return new NewJob(queue, id, payload, priority, due, key, orderKey, headers, expiry, watcher);
	}

	/**
	 * A key that one job of a queue holds at a time. A new job takes it over from a
	 * finished holder. A unique key also takes it over from a waiting holder that has
	 * expired, and otherwise adds nothing. A replacing key gives a waiting holder the new
	 * payload, headers, priority, expiry, enqueue time and due time and a fresh count of
	 * attempts, and takes the key over from a running one.
	 *
	 * @param value the key, compared byte for byte
	 * @param replaces whether it is a replace key rather than a unique key
	 */
	public record Key(String value, boolean replaces) {
	}

}
