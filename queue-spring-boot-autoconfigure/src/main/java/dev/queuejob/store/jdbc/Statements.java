package dev.queuejob.store.jdbc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.namedparam.NamedParameterUtils;
import org.springframework.jdbc.core.namedparam.ParsedSql;
import org.springframework.util.PropertyPlaceholderHelper;

/**
 * The named SQL of one dialect and namespace. In the resource files, {@code -- name: x}
 * begins an entry, <code>${x}</code> includes one in another, and a dialect's file
 * replaces entries of the common files.
 */
final class Statements {

	private static final List<String> COMMON_FILES = List.of("enqueue", "feed", "turns", "directory", "cleanup",
			"timers");

	private static final Pattern ENTRY = Pattern.compile("^-- name: (\\S+)$(.*?)(?=^-- name: |\\z)",
			Pattern.MULTILINE | Pattern.DOTALL);

	private static final Pattern COMMENT = Pattern.compile("^\\s*--.*$", Pattern.MULTILINE);

	private final Map<String, String> entries = new HashMap<>();

	private final Map<String, ParsedSql> parsed = new ConcurrentHashMap<>();

	private final UnaryOperator<String> finish;

	Statements(Dialect dialect, String tablePrefix) {
		this((text) -> text.replace("queue_", tablePrefix));
		COMMON_FILES.forEach((file) -> load(Statements.class, file));
		load(Statements.class, dialect.id());
	}

	private Statements(UnaryOperator<String> finish) {
		this.finish = finish;
	}

	/** Returns these statements and those of more files, which may replace some. */
	Statements plus(Class<?> neighbour, List<String> files, UnaryOperator<String> lastWord) {
		Statements more = new Statements((text) -> lastWord.apply(finish.apply(text)));
		more.entries.putAll(entries);
		files.forEach((file) -> more.load(neighbour, file));
		return more;
	}

	private void load(Class<?> neighbour, String file) {
		try {
			String text = new ClassPathResource(file + ".sql", neighbour).getContentAsString(StandardCharsets.UTF_8);
			ENTRY.matcher(text)
				.results()
				.forEach((entry) -> entries.put(entry.group(1),
						COMMENT.matcher(entry.group(2)).replaceAll("").strip().replaceAll("\\s+", " ")));
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	String text(String name) {
		return finish.apply(new PropertyPlaceholderHelper("${", "}", null, null, false)
			.replacePlaceholders("${" + name + "}", entries::get));
	}

	ParsedSql get(String name) {
		return parsed.computeIfAbsent(name, (key) -> NamedParameterUtils.parseSqlStatement(text(key)));
	}

}
