package dev.queuejob.store.jdbc;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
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

	private static final List<String> COMMON_FILES = List.of("enqueue", "feed", "turns", "directory", "cleanup");

	private static final Pattern ENTRY = Pattern.compile("^-- name: (\\S+)$(.*?)(?=^-- name: |\\z)",
			Pattern.MULTILINE | Pattern.DOTALL);

	private static final Pattern COMMENT = Pattern.compile("^\\s*--.*$", Pattern.MULTILINE);

	private final Map<String, String> entries = new HashMap<>();

	private final Map<String, ParsedSql> parsed = new ConcurrentHashMap<>();

	private final String tablePrefix;

	Statements(Dialect dialect, String tablePrefix) {
		this.tablePrefix = tablePrefix;
		COMMON_FILES.forEach(this::load);
		load(dialect.id());
	}

	private void load(String file) {
		try {
			String text = new ClassPathResource(file + ".sql", Statements.class)
				.getContentAsString(StandardCharsets.UTF_8);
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
		return new PropertyPlaceholderHelper("${", "}", null, null, false)
			.replacePlaceholders("${" + name + "}", entries::get)
			.replace("queue_", tablePrefix);
	}

	ParsedSql get(String name) {
		return parsed.computeIfAbsent(name, (key) -> NamedParameterUtils.parseSqlStatement(text(key)));
	}

}
