package dev.queuejob.internal.store.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

import org.springframework.util.StringUtils;

/**
 * Reads and changes the watchers of jobs whose rows the transaction has locked. Each is a
 * line of the column's text.
 */
final class Watchers {

	private static final String SEPARATOR = "\n";

	private final SqlSession sql;

	Watchers(SqlSession sql) {
		this.sql = sql;
	}

	/** Gives each job those of these watchers that it lacks. */
	void add(Map<String, List<String>> watchersById) {
		Map<String, List<String>> before = read(watchersById.keySet());
		List<Parameters> changes = new ArrayList<>();
		watchersById.forEach((id, added) -> {
			Set<String> all = new LinkedHashSet<>(before.getOrDefault(id, List.of()));
			if (all.addAll(added)) {
				changes.add(sql.parameters().with("id", id).with("watchers", String.join(SEPARATOR, all)));
			}
		});
		if (!changes.isEmpty()) {
			sql.updateEach("set-watchers", changes);
		}
	}

	/** Takes the watchers off these jobs, and returns them by job. */
	Map<String, List<String>> remove(Collection<String> ids) {
		Map<String, List<String>> watchers = read(ids);
		sql.updateAll("clear-watchers", ids);
		return watchers;
	}

	private Map<String, List<String>> read(Collection<String> ids) {
		return ids.isEmpty() ? Map.of() : sql.extract("read-watchers", sql.parameters().ids(ids), Watchers::byJob);
	}

	/**
	 * Reads rows of watchers, each after the ids of one job or of several, with spaces
	 * between.
	 */
	static Map<String, List<String>> byJob(ResultSet rows) throws SQLException {
		Map<String, List<String>> watchers = new LinkedHashMap<>();
		while (rows.next()) {
			String lines = rows.getString("watchers");
			List<String> shared = (lines != null) ? List.of(lines.split(SEPARATOR)) : List.of();
			for (String id : StringUtils.delimitedListToStringArray(rows.getString(1), " ")) {
				watchers.put(id, shared);
			}
		}
		return watchers;
	}

}
