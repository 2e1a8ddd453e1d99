package dev.queuejob.internal.client;

import dev.queuejob.PayloadCodec;
import dev.queuejob.internal.payload.JsonPayloadCodec;
import dev.queuejob.internal.store.Due;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.support.JobIds;
import org.jspecify.annotations.Nullable;

import org.springframework.core.ResolvableType;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.unit.DataSize;

/**
 * Encodes one queue's payloads, within the size limit.
 *
 * @param queue the queue's name
 * @param type its declared payload type
 * @param handledHere whether this application has its handler, which takes that type
 * @param codec does the encoding
 * @param maxSize the largest encoded payload
 * @param expiry the queue's own, which a request can replace
 */
public record PayloadEncoder(String queue, ResolvableType type, boolean handledHere, PayloadCodec codec,
		DataSize maxSize, @Nullable Due expiry) {

	/** Returns a job, due now, that carries this payload. */
	public NewJob newJob(Object payload) {
		Assert.notNull(payload, () -> "A payload for queue '" + queue + "' must not be null");
		Assert.isTrue(ClassUtils.isAssignableValue(type.toClass(), payload),
				() -> "Queue '" + queue + "' takes " + type + ", not " + payload.getClass().getName());
		byte[] bytes = encode(payload);
		Assert.isTrue(bytes.length <= maxSize.toBytes(),
				() -> "A payload of " + bytes.length + " bytes for queue '" + queue + "' is over the limit of "
						+ maxSize.toBytes() + ". Enqueue a reference to the data, or raise queue.max-payload-size.");
		return new NewJob(queue, JobIds.next(), bytes, 0, Due.NOW, null, null, NewJob.CURRENT_FORMAT, expiry, null);
	}

	private byte[] encode(Object payload) {
		try {
			return (!handledHere && codec instanceof JsonPayloadCodec json)
					? json.encodeForOtherApplication(payload, type.getType()) : codec.encode(payload, type.getType());
		}
		catch (RuntimeException ex) {
			throw new IllegalArgumentException(
					"A payload for queue '" + queue + "' cannot be encoded: " + ex.getMessage(), ex);
		}
	}

}
