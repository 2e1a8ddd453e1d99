package dev.queuejob.internal.store.redis;

import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.jspecify.annotations.Nullable;

import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingSupplier;

/**
 * A Lua script, put together from resource files. A line {@code -- uses: a b} includes
 * those files of the {@code shared} directory. A script names a key of its queue as
 * {@code key.ready}, and is sent exactly the keys that it names, so none can go
 * undeclared.
 */
final class Script {

	private static final Pattern USES = Pattern.compile("^-- uses: (.+)$", Pattern.MULTILINE);

	private static final Pattern COMMENT = Pattern.compile("^ *--.*$", Pattern.MULTILINE);

	private static final Pattern KEY = Pattern.compile("\\bkey\\.([a-z]+)");

	private static final String FUNCTION = "\nlocal function ";

	private static final String FUNCTION_END = "\nend\n";

	private static final String UNPACK = "local ARGV = cmsgpack.unpack(ARGV[1])\n";

	/** The keys that {@code upgrade.lua} has moved. Their stored names end in 2. */
	private static final Set<String> MOVED = Set.of("claims", "running", "cancelled", "answers", "merged", "timers");

	/** Begins a script's name for the key that format 1 had in place of a moved one. */
	private static final String FORMER = "former";

	private final List<String> keys;

	private final byte[] source;

	private final String sha;

	private final @Nullable Script packed;

	Script(String name) {
		this(withoutUnusedFunctions(COMMENT.matcher(assemble(name, new HashSet<>())).replaceAll("")), "");
	}

	private Script(String body, String preamble) {
		this.packed = preamble.isEmpty() ? new Script(body, UNPACK) : null;
		List<String> names = KEY.matcher(body).results().map((key) -> key.group(1)).distinct().toList();
		this.keys = names.stream().map(Script::storedName).toList();
		String text = preamble + keyTable(names) + body;
		this.source = text.getBytes(StandardCharsets.UTF_8);
		this.sha = RedisScript.of(text).getSha1();
	}

	private static String storedName(String name) {
		if (name.startsWith(FORMER)) {
			return name.substring(FORMER.length());
		}
		return MOVED.contains(name) ? name + "2" : name;
	}

	private static String assemble(String file, Set<String> included) {
		ClassPathResource resource = new ClassPathResource(file + ".lua", Script.class);
		String text = ThrowingSupplier.of(() -> resource.getContentAsString(StandardCharsets.UTF_8)).get();
		StringBuilder whole = new StringBuilder();
		Matcher uses = USES.matcher(text);
		for (String part : StringUtils.tokenizeToStringArray(uses.find() ? uses.group(1) : "", " ")) {
			if (included.add(part)) {
				whole.append(assemble("shared/" + part, included));
			}
		}
		return whole.append(text).toString();
	}

	/**
	 * Redis makes each function anew at every call, and each key that one names has to be
	 * sent. A function at the top level is used only by what follows it.
	 */
	private static String withoutUnusedFunctions(String script) {
		StringBuilder kept = new StringBuilder(script);
		for (int start = kept.lastIndexOf(FUNCTION); start >= 0; start = kept.lastIndexOf(FUNCTION, start - 1)) {
			String name = kept.substring(start + FUNCTION.length(), kept.indexOf("(", start));
			int end = kept.indexOf(FUNCTION_END, start) + FUNCTION_END.length();
			if (kept.indexOf(name, end) < 0) {
				kept.delete(start + 1, end);
			}
		}
		return kept.toString();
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
		return keys;
	}

	/** Returns the same script for arguments that are {@link Arguments#packed()}. */
	Script packed() {
		return Objects.requireNonNull(packed);
	}

	byte[] source() {
		return source;
	}

	String sha() {
		return sha;
	}

}
