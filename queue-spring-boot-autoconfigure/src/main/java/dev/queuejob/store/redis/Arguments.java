package dev.queuejob.store.redis;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

import dev.queuejob.support.Micros;
import org.jspecify.annotations.Nullable;

/** The arguments of a script. What is absent travels as an empty string. */
final class Arguments {

	private static final byte[] ABSENT = {};

	private final List<byte[]> values = new ArrayList<>();

	Arguments bytes(byte[] value) {
		values.add(value);
		return this;
	}

	Arguments text(@Nullable String value) {
		return bytes((value != null) ? value.getBytes(StandardCharsets.UTF_8) : ABSENT);
	}

	Arguments number(@Nullable Number value) {
		return text((value != null) ? value.toString() : null);
	}

	Arguments flag(boolean value) {
		return text(value ? "1" : "0");
	}

	Arguments duration(@Nullable Duration value) {
		return number((value != null) ? Micros.of(value) : null);
	}

	Arguments time(@Nullable Instant value) {
		return number((value != null) ? Micros.of(value) : null);
	}

	List<byte[]> values() {
		return values;
	}

}
