package dev.queuejob.internal.store.redis;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/** An array that a script returned. Past its end, everything is absent. */
final class Reply {

	private final List<?> values;

	Reply(List<?> values) {
		this.values = values;
	}

	int size() {
		return values.size();
	}

	boolean has(int index) {
		return index < values.size() && values.get(index) != null;
	}

	boolean isNumber(int index) {
		return values.get(index) instanceof Long;
	}

	byte[] bytes(int index) {
		return (byte[]) values.get(index);
	}

	String text(int index) {
		return new String(bytes(index), StandardCharsets.UTF_8);
	}

	List<String> texts() {
		return IntStream.range(0, size()).mapToObj(this::text).toList();
	}

	@Nullable String textIfAny(int index) {
		return has(index) ? text(index) : null;
	}

	long number(int index) {
		return (Long) values.get(index);
	}

	boolean flag(int index) {
		return number(index) != 0;
	}

	@Nullable Long numberIfAny(int index) {
		return has(index) ? number(index) : null;
	}

	@Nullable Duration durationIfAny(int index) {
		return has(index) ? Micros.duration(number(index)) : null;
	}

	Reply array(int index) {
		return new Reply((List<?>) values.get(index));
	}

	/** Returns what follows the first values. */
	Reply skip(int count) {
		return new Reply(values.subList(count, values.size()));
	}

}
