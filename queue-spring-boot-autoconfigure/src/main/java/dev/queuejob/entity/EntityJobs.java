package dev.queuejob.entity;

import java.util.Collection;
import java.util.Map;

/**
 * Queues rows that are already saved. It is a bean, and works whether or not the handler
 * is in this application. Inside a transaction, its changes are part of it.
 * <p>
 * Each method names the entity and its {@link EntityJob} attribute, as
 * {@link EntityQueue} does.
 */
public interface EntityJobs {

	/**
	 * Asks for a run of a row that starts after this request, with a full set of
	 * attempts. A row that is waiting runs once, with no further delay. A row that is
	 * running runs again afterwards, however that run ends.
	 * @return {@code false} if there is no such row
	 */
	boolean request(Class<?> entity, String state, Object id);

	/**
	 * Does what {@link #request} does, for many rows.
	 * @return how many of them exist
	 */
	long requestAll(Class<?> entity, String state, Collection<?> ids);

	/**
	 * Makes every row ready that is not queued. Outside a transaction it commits a
	 * thousand rows at a time, and can be repeated if it is cut short.
	 * @return how many rows it queued
	 */
	long backfill(Class<?> entity, String state);

	/**
	 * Backfills only the rows that meet a condition.
	 * @param condition SQL on the columns of the entity's table; put no user's input in
	 * it, but refer to parameters as {@code :name}
	 * @param parameters the values of those parameters, as the JDBC driver takes them
	 */
	long backfill(Class<?> entity, String state, String condition, Map<String, ?> parameters);

}
