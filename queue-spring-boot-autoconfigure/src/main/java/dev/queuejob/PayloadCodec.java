package dev.queuejob;

import java.lang.reflect.Type;

/**
 * Turns payloads into stored bytes and back. Declare one as a bean to replace JSON, for
 * example to encrypt. It must go on reading whatever is still waiting in the queues.
 */
public interface PayloadCodec {

	/** Encodes a payload of a queue whose declared payload type is {@code type}. */
	byte[] encode(Object payload, Type type);

	/** Decodes a payload as {@code type}. Throwing makes the job a dead letter. */
	Object decode(byte[] bytes, Type type);

}
