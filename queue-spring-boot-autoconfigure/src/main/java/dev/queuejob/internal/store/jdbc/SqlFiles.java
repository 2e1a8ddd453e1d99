package dev.queuejob.internal.store.jdbc;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import org.springframework.core.io.ClassPathResource;
import org.springframework.util.StringUtils;
import org.springframework.util.function.ThrowingSupplier;

/**
 * The entries of SQL resource files, of which a later one replaces an earlier one.
 * {@code -- name: x} begins a whole statement. {@code -- phrase: x} begins a dialect's
 * spelling of a parameter, a column or an index hint, which applies to every statement.
 */
final class SqlFiles {

	private static final String STATEMENT = "-- name: ";

	private static final String PHRASE = "-- phrase: ";

	private static final Pattern UNSPELLED_HINT = Pattern.compile(" /\\* by [\\w ]+ \\*/");

	private final Map<String, CharSequence> statements = new HashMap<>();

	private final Map<String, CharSequence> phrases = new HashMap<>();

	SqlFiles copy() {
		SqlFiles copy = new SqlFiles();
		copy.statements.putAll(statements);
		copy.phrases.putAll(phrases);
		return copy;
	}

	/** Reads a file from the package of the given class. */
	void load(Class<?> neighbour, String file) {
		ClassPathResource resource = new ClassPathResource(file + ".sql", neighbour);
		String text = ThrowingSupplier.of(() -> resource.getContentAsString(StandardCharsets.UTF_8)).get();
		StringBuilder entry = new StringBuilder();
		for (String line : StringUtils.tokenizeToStringArray(text, "\r\n")) {
			if (line.startsWith(STATEMENT) || line.startsWith(PHRASE)) {
				entry = new StringBuilder();
				(line.startsWith(STATEMENT) ? statements : phrases).put(line.substring(line.indexOf(':') + 2), entry);
			}
			else if (!line.startsWith("--")) {
				entry.append(entry.isEmpty() ? "" : " ").append(line);
			}
		}
	}

	boolean has(String name) {
		return statements.containsKey(name);
	}

	String statement(String name) {
		CharSequence text = Objects.requireNonNull(statements.get(name), () -> "No statement is named " + name);
		return UNSPELLED_HINT.matcher(spell(text, phrases)).replaceAll("");
	}

	/** A spelling may use the other phrases. The longest phrase that matches counts. */
	private static String spell(CharSequence text, Map<String, CharSequence> phrases) {
		if (phrases.isEmpty()) {
			return text.toString();
		}
		String anyPhrase = phrases.keySet()
			.stream()
			.sorted(Comparator.comparing(String::length).reversed())
			.map(Pattern::quote)
			.collect(Collectors.joining("|", "(?<!\\w)(?:", ")(?!\\w)"));
		return Pattern.compile(anyPhrase).matcher(text).replaceAll((phrase) -> {
			Map<String, CharSequence> others = new HashMap<>(phrases);
			return Matcher.quoteReplacement(spell(Objects.requireNonNull(others.remove(phrase.group())), others));
		});
	}

}
