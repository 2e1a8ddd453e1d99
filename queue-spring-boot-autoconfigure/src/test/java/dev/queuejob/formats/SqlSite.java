package dev.queuejob.formats;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

import dev.queuejob.autoconfigure.entity.QueueEntityAutoConfiguration;
import dev.queuejob.internal.store.jdbc.Dialect;
import dev.queuejob.testing.BackendWithDatabase;
import dev.queuejob.testing.RedisProcess;
import dev.queuejob.testing.SqlBackend;
import dev.queuejob.testing.TestNode;
import org.hibernate.cfg.SchemaToolingSettings;

import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/**
 * A database as SQL: the shipped schema, the tables of Liquibase's history and of the
 * entity, and the rows of them all.
 */
record SqlSite(SqlBackend backend, Dialect dialect, StringWriter entityTable) implements Site {

	private static final String HISTORY = "queue_changelog";

	/** The schema fills the first, and the second is made anew for each migration. */
	private static final Set<String> LEFT_OUT = Set.of("queue_format", "queue_changelog_lock");

	private static final Set<Integer> BINARY = Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);

	SqlSite(SqlBackend backend, Dialect dialect) {
		this(backend, dialect, new StringWriter());
	}

	@Override
	public TestNode node(Shop shop) {
		return Site.super.node(shop)
			.autoConfigurations(HibernateJpaAutoConfiguration.class, QueueEntityAutoConfiguration.class)
			.properties("spring.jpa.hibernate.ddl-auto=validate")
			.beans(PersistenceManagedTypes.of(Scan.class.getName()), new Scan.Handler(shop));
	}

	@Override
	public TestNode writer() {
		HibernatePropertiesCustomizer createTable = (properties) -> properties
			.putAll(Map.of(SchemaToolingSettings.JAKARTA_HBM2DDL_DATABASE_ACTION, "create",
					SchemaToolingSettings.JAKARTA_HBM2DDL_SCRIPTS_ACTION, "create",
					SchemaToolingSettings.JAKARTA_HBM2DDL_SCRIPTS_CREATE_TARGET, entityTable));
		return Site.super.writer().properties("spring.jpa.hibernate.ddl-auto=none").beans(createTable);
	}

	/** Returns a node, not yet started, whose outbox is in this database. */
	TestNode nodeWithOutboxFor(RedisProcess redis) {
		return new TestNode(new BackendWithDatabase("redis", redis.backend(), backend))
			.properties("queue.namespace=queue");
	}

	@Override
	public String dump() throws IOException, SQLException {
		StringBuilder sql = new StringBuilder();
		for (String format : List.of("", "-2")) {
			sql.append(new ClassPathResource(
					"dev/queuejob/schema/" + dialect.name().toLowerCase(Locale.ROOT) + format + ".sql")
				.getContentAsString(StandardCharsets.UTF_8));
		}
		sql.append(backend.jdbc().sql("select * from " + HISTORY).query((ResultSetExtractor<String>) this::history));
		sql.append(entityTable);
		writableColumns().forEach((table, columns) -> {
			sql.append('\n');
			backend.jdbc()
				.sql("select " + String.join(", ", columns) + " from " + table)
				.query((row, number) -> insert(table, columns, row))
				.list()
				.forEach(sql::append);
		});
		return sql.toString();
	}

	private String history(ResultSet rows) throws SQLException {
		ResultSetMetaData columns = rows.getMetaData();
		StringJoiner create = new StringJoiner(", ", "\ncreate table " + HISTORY + " (", ");\n");
		for (int i = 1; i <= columns.getColumnCount(); i++) {
			create.add(columns.getColumnName(i) + " " + columns.getColumnTypeName(i)
					+ ((columns.getColumnType(i) == Types.VARCHAR) ? "(" + columns.getPrecision(i) + ")" : ""));
		}
		return create.toString();
	}

	private Map<String, List<String>> writableColumns() throws SQLException {
		Map<String, List<String>> tables = new TreeMap<>();
		try (Connection connection = backend.dataSource().getConnection();
				ResultSet columns = connection.getMetaData()
					.getColumns(connection.getCatalog(), connection.getSchema(), "%", "%")) {
			while (columns.next()) {
				String table = columns.getString("TABLE_NAME").toLowerCase(Locale.ROOT);
				if (!LEFT_OUT.contains(table) && !"YES".equals(columns.getString("IS_GENERATEDCOLUMN"))) {
					tables.computeIfAbsent(table, (name) -> new ArrayList<>())
						.add(columns.getString("COLUMN_NAME").toLowerCase(Locale.ROOT));
				}
			}
		}
		return tables;
	}

	private String insert(String table, List<String> columns, ResultSet row) throws SQLException {
		Map<String, String> values = new LinkedHashMap<>();
		for (int i = 1; i <= columns.size(); i++) {
			if (row.getObject(i) != null) {
				values.put(columns.get(i - 1), literal(row, i));
			}
		}
		return "insert into %s (%s)\n  values (%s);\n".formatted(table, String.join(", ", values.keySet()),
				String.join(", ", values.values()));
	}

	private String literal(ResultSet row, int column) throws SQLException {
		if (BINARY.contains(row.getMetaData().getColumnType(column))) {
			byte[] bytes = row.getBytes(column);
			return (Site.readable(bytes) instanceof String text) ? quote(text, dialect != Dialect.H2)
					: ((dialect == Dialect.POSTGRESQL) ? "'\\x" : "x'") + HexFormat.of().formatHex(bytes) + "'";
		}
		Object value = row.getObject(column);
		return (value instanceof Number || value instanceof Boolean) ? value.toString()
				: quote(row.getString(column), dialect == Dialect.MYSQL);
	}

	private static String quote(String text, boolean backslashEscapes) {
		return "'" + (backslashEscapes ? text.replace("\\", "\\\\") : text).replace("'", "''") + "'";
	}

	@Override
	public void load(String dump) {
		new ResourceDatabasePopulator(false, false, "UTF-8", new ByteArrayResource(Site.bytes(dump)))
			.execute(backend.dataSource());
	}

}
