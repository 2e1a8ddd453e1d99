package dev.queuejob.internal.store.redis;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.jspecify.annotations.Nullable;

import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.util.function.SingletonSupplier;

/**
 * A Lua script. It names a key of its queue as {@code key.ready}, and is sent exactly the
 * keys that it names, so none can go undeclared.
 */
final class Script {

	private static final Pattern KEY = Pattern.compile("\\bkey\\.([a-z]+)");

	private static final Pattern KEY_TABLE = Pattern.compile("\\bkey\\b(?!\\.)|keysOfQueue");

	private static final String UNPACK = "local ARGV = cmsgpack.unpack(ARGV[1])\n";

	/** The keys that {@code upgrade.lua} has moved. Their stored names end in 2. */
	private static final Set<String> MOVED = Set.of("claims", "running", "cancelled", "answers", "merged", "timers");

	/** Begins a script's name for the key that format 1 had in place of a moved one. */
	private static final String FORMER = "former";

	/**
	 * An application uses few of the scripts, and should not wait for the rest to start.
	 */
	private final Supplier<Assembled> assembled;

	private final @Nullable Script packed;

	Script(String name) {
		this(SingletonSupplier.of(() -> LuaSource.of(name))::obtain, "");
	}

	private Script(Supplier<String> body, String preamble) {
		this.packed = preamble.isEmpty() ? new Script(body, UNPACK) : null;
		this.assembled = SingletonSupplier.of(() -> assemble(preamble, body.get()))::obtain;
	}

	private static Assembled assemble(String preamble, String body) {
		List<String> names = KEY.matcher(body).results().map((key) -> key.group(1)).distinct().toList();
		String text = preamble + withKeys(body, names);
		return new Assembled(names.stream().map(Script::storedName).toList(), text, RedisScript.of(text).getSha1());
	}

	private static String storedName(String name) {
		if (name.startsWith(FORMER)) {
			return name.substring(FORMER.length());
		}
		return MOVED.contains(name) ? name + "2" : name;
	}

	/** The table of keys is built only for a script that uses it as a whole. */
	private static String withKeys(String body, List<String> names) {
		return KEY_TABLE.matcher(body).find() ? keyTable(names) + body
				: KEY.matcher(body).replaceAll((key) -> "KEYS[" + (names.indexOf(key.group(1)) + 1) + "]");
	}

	/** A script that is sent the keys of several queues asks for those of the nth. */
	private static String keyTable(List<String> keys) {
		String fields = IntStream.range(0, keys.size())
			.mapToObj((i) -> keys.get(i) + " = KEYS[at + " + (i + 1) + "]")
			.collect(Collectors.joining(", "));
		return "local function keysOfQueue(n) local at = (n - 1) * " + keys.size() + " return { " + fields
				+ " } end local key = keysOfQueue(1)\n";
	}

	/** Returns the last parts of its keys' names, in the order that it expects them. */
	List<String> keys() {
		return assembled.get().keys();
	}

	/** Returns the same script for arguments that are {@link Arguments#packed()}. */
	Script packed() {
		return Objects.requireNonNull(packed);
	}

	byte[] source() {
		return assembled.get().text().getBytes(StandardCharsets.UTF_8);
	}

	String sha() {
		return assembled.get().sha();
	}

	private record Assembled(List<String> keys, String text, String sha) {
	}

}
