package dev.queuejob.entity.store;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

import dev.queuejob.entity.mapping.PersistenceUnits;
import dev.queuejob.store.jdbc.Database;

/** The tables that are in use as queues, each inspected once. */
public final class EntityTables {

	private final PersistenceUnits units;

	private final Supplier<Database> database;

	private final Map<Source, JobTable> tables = new ConcurrentHashMap<>();

	/** The database is not asked for until a table is. */
	public EntityTables(PersistenceUnits units, Supplier<Database> database) {
		this.units = units;
		this.database = database;
	}

	JobTable of(Class<?> entity, String state, String runIf) {
		Source source = new Source(entity, state, runIf);
		JobTable table = tables.get(source);
		if (table == null) {
			// Not computeIfAbsent: this may create beans, which may come back here.
			table = new Inspection(database.get(), units.mappingOf(entity, state)).open(runIf);
			tables.put(source, table);
		}
		return table;
	}

	/** Returns a table's statements with another condition, which is not kept. */
	JobTable where(JobTable table, String condition) {
		return new JobTable(table.mapping(),
				database.get().withStatementsOf(JobTable.class, new TableNames(table.mapping(), condition, "")), true,
				table.unicode());
	}

	private record Source(Class<?> entity, String state, String runIf) {
	}

}
