package dev.queuejob.internal.store.jdbc;

import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The named statements of one dialect and namespace, ready for the driver. The DEBUG log
 * shows each one's final text at its first use.
 */
final class Statements {

	private static final List<String> COMMON_FILES = List.of("enqueue", "feed", "turns", "tenants", "directory", "scan",
			"workers", "cleanup", "records", "journal", "watches");

	private static final Logger logger = LoggerFactory.getLogger(Statements.class);

	/**
	 * The start of one of our names. Its group holds the rest if a schema can qualify it.
	 */
	private static final Pattern TABLE = Pattern.compile(
			"(?<!index\\()\\bqueue_(job|history|key|alias|replaced|term|expiry|tenant_pause|tenant_rate|state|claim|timer|journal|wakeup|end|worker|format|changelog|changelog_lock|set_local)\\b(?!\\.)|queue_");

	private static final Pattern LIMIT = Pattern.compile("\\blimit (:\\w+|\\d+)(?: offset (:\\w+))?");

	private final SqlFiles files;

	private final Map<String, NamedStatement> parsed = new ConcurrentHashMap<>();

	private final UnaryOperator<String> finish;

	private final List<String> dialectFiles;

	private final @Nullable InstantSource clock;

	/**
	 * Loads the statements.
	 * @param qualifier goes before each table's name: a quoted schema and a dot, or
	 * nothing
	 * @param clock replaces the database's own, if it is given
	 */
	Statements(Dialect dialect, String qualifier, String tablePrefix, @Nullable InstantSource clock) {
		// H2's own clock stands still during a transaction, so it is always told the
		// time.
		this(new SqlFiles(),
				(text) -> withNames((dialect == Dialect.H2) ? withStandardLimits(text) : text, qualifier, tablePrefix),
				(clock == null || dialect == Dialect.H2) ? List.of(dialect.id())
						: List.of(dialect.id(), dialect.id() + "-set-clock"),
				(clock == null && dialect == Dialect.H2) ? InstantSource.system() : clock);
		COMMON_FILES.forEach((file) -> files.load(Statements.class, file));
		dialectFiles.forEach((file) -> files.load(Statements.class, file));
	}

	private Statements(SqlFiles files, UnaryOperator<String> finish, List<String> dialectFiles,
			@Nullable InstantSource clock) {
		this.files = files;
		this.finish = finish;
		this.dialectFiles = dialectFiles;
		this.clock = clock;
	}

	private static String withNames(String text, String qualifier, String tablePrefix) {
		return TABLE.matcher(text)
			.replaceAll((name) -> Matcher
				.quoteReplacement((name.group(1) != null) ? qualifier + tablePrefix + name.group(1) : tablePrefix));
	}

	/** In some of its compatibility modes, H2 knows only the standard's clause. */
	private static String withStandardLimits(String text) {
		return LIMIT.matcher(text)
			.replaceAll((limit) -> ((limit.group(2) != null) ? "offset $2 rows " : "") + "fetch first $1 rows only");
	}

	/** Returns the source of <code>:now</code>, unless the database tells the time. */
	@Nullable InstantSource clock() {
		return clock;
	}

	/** Returns these statements and those beside a class, which may replace some. */
	Statements plus(Class<?> neighbour, UnaryOperator<String> lastWord) {
		SqlFiles more = files.copy();
		more.load(neighbour, "common");
		dialectFiles.forEach((file) -> more.load(neighbour, file));
		return new Statements(more, (text) -> lastWord.apply(finish.apply(text)), dialectFiles, clock);
	}

	/** Replaces the entries in which MariaDB differs from MySQL. */
	void adaptToMariaDb() {
		files.load(Statements.class, "mariadb");
	}

	boolean has(String name) {
		return files.has(name);
	}

	String text(String name) {
		String text = finish.apply(files.statement(name));
		logger.debug("Statement {}: {}", name, text);
		return text;
	}

	NamedStatement get(String name) {
		return parsed.computeIfAbsent(name, (key) -> new NamedStatement(text(key)));
	}

}
