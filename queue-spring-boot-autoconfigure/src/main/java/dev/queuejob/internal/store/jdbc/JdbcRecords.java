package dev.queuejob.internal.store.jdbc;

import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.queuejob.internal.store.Batches;
import dev.queuejob.internal.store.DueRecords;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.RecordChange;
import dev.queuejob.internal.store.RecordDirectory;
import dev.queuejob.internal.store.RecordSnapshot;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.Signals;
import dev.queuejob.internal.store.StoredRecord;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/**
 * Records in a table beside the jobs. A compare-and-set locks the row and compares its
 * values.
 */
final class JdbcRecords implements RecordDirectory {

	private final Database database;

	private final Signals signals;

	JdbcRecords(Database database, Signals signals) {
		this.database = database;
		this.signals = signals;
	}

	@Override
	public Instant now() {
		return database.hasCallerTransaction() ? database.read(JdbcRecords::clock) : database.onOwn(JdbcRecords::clock);
	}

	private static Instant clock(SqlSession sql) {
		return Micros.instant(sql.now());
	}

	@Override
	public void add(StoredRecord record) {
		write(record.name(), (sql) -> {
			sql.insertUnlessPresent("add-record", row(sql, record));
			return true;
		});
	}

	/** An unnamed record is the node's business, and so takes no pooled connection. */
	private <T> T write(String name, Function<SqlSession, T> work) {
		return (name.equals(StoredRecord.UNNAMED) && !database.hasCallerTransaction()) ? database.onOwn(work)
				: database.write(work);
	}

	@Override
	public List<StoredRecord> unnamed(Set<String> queues) {
		return database.onOwn((sql) -> sql.query("get-records",
				sql.parameters().list("queues", queues).key("name", StoredRecord.UNNAMED), JdbcRecords::record));
	}

	@Override
	public Optional<StoredRecord> get(String queue, String name) {
		return database.read((sql) -> sql.first("get-records",
				sql.parameters().list("queues", List.of(queue)).key("name", name), JdbcRecords::record));
	}

	@Override
	public Optional<RecordSnapshot> getForChange(String queue, String name) {
		return write(name,
				(sql) -> snapshots(sql, sql.query("lock-record", key(sql, queue, name), JdbcRecords::record)))
			.stream()
			.findFirst();
	}

	@Override
	public DueRecords due(Set<String> queues) {
		Map<String, Duration> dueIn = new HashMap<>();
		database.onOwn((sql) -> QueueControl.query(sql, "earliest-records", queues, sql.parameters(), (row, number) -> {
			Long micros = Rows.nullableLong(row, "due_in");
			return (micros != null) && dueIn.put(row.getString("queue"), Micros.duration(micros)) == null;
		}));
		return DueRecords.of(dueIn, (queue) -> database.onOwn((sql) -> snapshots(sql, readDue(sql, queue))));
	}

	/** Reads the payloads' sizes first, to take no more than fits in memory. */
	private static List<StoredRecord> readDue(SqlSession sql, String queue) {
		List<Candidate> due = sql.query("due-records", sql.parameters().queue(queue).with("max", DueRecords.BATCH),
				(row, number) -> new Candidate(Objects.requireNonNull(Rows.text(row, "name")), row.getInt("bytes")));
		return due.isEmpty() ? List.of() : byNames(sql, "read-records", queue,
				Batches.of(due, Candidate::bytes, Batches.MAX_BYTES).get(0).stream().map(Candidate::name).toList());
	}

	private static List<StoredRecord> byNames(SqlSession sql, String statement, String queue, List<String> names) {
		return sql.query(statement, sql.parameters().queue(queue).keys("names", names), JdbcRecords::record)
			.stream()
			.filter((record) -> !record.isUnnamed() || names.contains(record.name()))
			.toList();
	}

	private static List<RecordSnapshot> snapshots(SqlSession sql, List<StoredRecord> records) {
		List<String> ids = records.stream().flatMap((record) -> Stream.ofNullable(record.lastJobId())).toList();
		Map<@Nullable String, @Nullable Instant> finishedAt = new HashMap<>();
		if (!ids.isEmpty()) {
			sql.query("ends-of-jobs", sql.parameters().ids(ids), (row, number) -> {
				finishedAt.put(row.getString("id"), Rows.instant(row, "finished_at"));
				return number;
			});
		}
		Instant now = clock(sql);
		return records.stream()
			.map((record) -> new RecordSnapshot(record, now, finishedAt.getOrDefault(record.lastJobId(), now)))
			.toList();
	}

	@Override
	public boolean compareAndSet(RecordChange change) {
		StoredRecord next = change.next();
		int stored = write(next.name(), (sql) -> sql.atomically(() -> store(sql, List.of(change),
				sql.query("lock-record", key(sql, next.queue(), next.name()), JdbcRecords::record))));
		database.whenCommitted(() -> signals.send(Signal.changed(next.queue())));
		return stored == 1;
	}

	@Override
	public int compareAndSetEach(List<RecordChange> changes) {
		int stored = 0;
		for (List<RecordChange> ofQueue : changes.stream()
			.collect(Collectors.groupingBy((change) -> change.next().queue()))
			.values()) {
			String queue = ofQueue.get(0).next().queue();
			List<String> names = ofQueue.stream().map((change) -> change.next().name()).toList();
			stored += database.onOwn((sql) -> sql
				.atomically(() -> store(sql, ofQueue, byNames(sql, "lock-free-records", queue, names))));
			signals.send(Signal.changed(queue));
		}
		return stored;
	}

	/**
	 * Makes the changes whose records are among the locked ones and unchanged, and
	 * returns how many.
	 */
	private int store(SqlSession sql, List<RecordChange> changes, List<StoredRecord> locked) {
		Map<String, StoredRecord> byName = locked.stream()
			.collect(Collectors.toMap(StoredRecord::name, Function.identity()));
		List<RecordChange> valid = changes.stream()
			.filter((change) -> Optional.ofNullable(byName.get(change.next().name()))
				.filter(change.seen().record()::isSameAs)
				.isPresent())
			.toList();
		List<NewJob> jobs = valid.stream().flatMap((change) -> Stream.ofNullable(change.job())).toList();
		if (!valid.isEmpty()) {
			sql.batch("change-record", valid.stream().map((change) -> row(sql, change.next())).toList());
		}
		if (!jobs.isEmpty()) {
			new Inserts(database, sql).insert(jobs);
		}
		return valid.size();
	}

	/** No UTF-8 text has the byte 255, so that ends the range of a prefix. */
	@Override
	public List<StoredRecord> scan(String queue, String prefix, int offset, int limit) {
		byte[] first = prefix.isEmpty() ? new byte[1] : prefix.getBytes(StandardCharsets.UTF_8);
		byte[] end = Arrays.copyOf(first, prefix.isEmpty() ? 1 : first.length + 1);
		end[end.length - 1] = (byte) 255;
		return database.read((sql) -> sql.query("scan-records",
				sql.parameters()
					.queue(queue)
					.with("first", first)
					.with("end", end)
					.with("offset", offset)
					.with("max", limit),
				JdbcRecords::record));
	}

	@Override
	public Map<String, Long> counts() {
		return database
			.read((sql) -> sql.query("count-records", sql.parameters().key("name", StoredRecord.UNNAMED),
					(row, number) -> Map.entry(row.getString("queue"), row.getLong("records"))))
			.stream()
			.collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
	}

	@Override
	public boolean remove(String queue, String name) {
		return write(name, (sql) -> sql.update("remove-record", key(sql, queue, name))) > 0;
	}

	private static Parameters key(SqlSession sql, String queue, String name) {
		return sql.parameters().queue(queue).key("name", name);
	}

	private static Parameters row(SqlSession sql, StoredRecord record) {
		return key(sql, record.queue(), record.name()).with("checkAt", Micros.of(record.checkAt()))
			.with("lastJobId", record.lastJobId())
			.with("details", record.details())
			.with("payload", record.payload());
	}

	private static StoredRecord record(ResultSet row, int number) throws SQLException {
		return new StoredRecord(row.getString("queue"), Objects.requireNonNull(Rows.text(row, "name")),
				Micros.instant(row.getLong("check_at")), row.getString("last_job_id"), row.getString("content"),
				row.getBytes("payload"));
	}

	private record Candidate(String name, int bytes) {
	}

}
