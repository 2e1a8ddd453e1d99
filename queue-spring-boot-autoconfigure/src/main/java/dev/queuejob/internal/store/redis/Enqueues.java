package dev.queuejob.internal.store.redis;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;

import dev.queuejob.internal.store.Due;
import dev.queuejob.internal.store.IndexOrder;
import dev.queuejob.internal.store.JobHeaders;
import dev.queuejob.internal.store.NewJob;
import dev.queuejob.internal.store.Signal;
import dev.queuejob.internal.store.TenantKeys;
import dev.queuejob.internal.support.Micros;
import org.jspecify.annotations.Nullable;

/** Writes new jobs. Each batch is stored whole or not at all. */
final class Enqueues {

	private static final Script ADD = new Script("add");

	private static final Script ADD_USUAL = new Script("addusual");

	private static final Script ENQUEUE = new Script("enqueue");

	private static final Script ADD_WATCHED = new Script("watches/add");

	/** The bytes of a job's options apart from its terms and its tenant. */
	private static final int OPTIONS_LENGTH = 25;

	private final Keyspace keyspace;

	Enqueues(Keyspace keyspace) {
		this.keyspace = keyspace;
	}

	/**
	 * Returns the id that stands for each job.
	 * @param withAliases whether the callers have the jobs' ids already
	 * @param versions by id, when jobs with a replace key went into the outbox
	 */
	List<String> add(List<NewJob> jobs, boolean withAliases, Map<String, Instant> versions) {
		return ByQueue.map(jobs, NewJob::queue, (job) -> job.payload().length, (queue, batch) -> {
			keyspace.usedQueues().note(queue, true);
			if (areUsual(batch)) {
				return addUsual(queue, batch);
			}
			long watched = batch.stream().filter((job) -> job.watcher() != null).count();
			if (watched > 0) {
				keyspace.watchedQueues().note(queue, true);
			}
			if (batch.stream().anyMatch((job) -> job.key() != null || job.orderKey() != null)
					|| (watched > 0 && watched < batch.size())) {
				return addOneByOne(queue, batch, withAliases, versions);
			}
			return (watched > 0) ? addWatched(queue, batch) : addPlain(queue, batch);
		});
	}

	private static boolean areUsual(List<NewJob> jobs) {
		for (NewJob job : jobs) {
			if (job.hasOptions() || job.watcher() != null || !JobHeaders.indexTerms(job.headers()).isEmpty()) {
				return false;
			}
		}
		return true;
	}

	private List<String> addUsual(String queue, List<NewJob> jobs) {
		keyspace.signals().sendWith(Signal.ready(queue), (wakeup) -> {
			Arguments arguments = new Arguments().bytes(keyspace.channel()).text(wakeup);
			jobs.forEach((job) -> arguments.text(job.id()).bytes(body(job)));
			keyspace.run(ADD_USUAL, queue, arguments);
		});
		return jobs.stream().map(NewJob::id).toList();
	}

	private List<String> addWatched(String queue, List<NewJob> jobs) {
		Arguments arguments = withPlainJobs(new Arguments().number(jobs.size()), jobs);
		runsOf(jobs, (one, other) -> Objects.equals(one.watcher(), other.watcher()))
			.forEach((run) -> arguments.number(run.size()).text(run.get(0).watcher()));
		keyspace.runAndWake(ADD_WATCHED, queue, arguments);
		return jobs.stream().map(NewJob::id).toList();
	}

	private List<String> addPlain(String queue, List<NewJob> jobs) {
		Function<@Nullable String, Arguments> arguments = (wakeup) -> withPlainJobs(
				new Arguments().bytes(keyspace.channel()).text(wakeup), IndexOrder.of(jobs));
		if (jobs.stream().allMatch((job) -> job.due().isNow())) {
			keyspace.signals()
				.sendWith(Signal.ready(queue), (wakeup) -> keyspace.run(ADD, queue, arguments.apply(wakeup)));
		}
		else {
			keyspace.runAndWake(ADD, queue, arguments.apply(null));
		}
		return jobs.stream().map(NewJob::id).toList();
	}

	/**
	 * Adds what {@code shared/adding.lua} takes: the options of each run of jobs that
	 * share them, then all the ids, and then all the bodies.
	 */
	static Arguments withPlainJobs(Arguments arguments, List<NewJob> jobs) {
		ByteArrayOutputStream options = new ByteArrayOutputStream();
		runsOf(jobs, Enqueues::haveSameOptions).forEach((run) -> options.writeBytes(options(run.get(0), run.size())));
		arguments.bytes(options.toByteArray());
		jobs.forEach((job) -> arguments.text(job.id()));
		for (List<NewJob> run : runsOf(jobs, (one, other) -> one.headers().equals(other.headers()))) {
			byte[] headers = Body.lineOf(run.get(0).headers());
			run.forEach((job) -> arguments.bytes(Body.stored(headers, job.payload())));
		}
		return arguments;
	}

	/** Cuts the jobs wherever one differs from the one before. */
	private static List<List<NewJob>> runsOf(List<NewJob> jobs, BiPredicate<NewJob, NewJob> areAlike) {
		List<List<NewJob>> runs = new ArrayList<>();
		int first = 0;
		for (int end = 1; end <= jobs.size(); end++) {
			if (end == jobs.size() || !areAlike.test(jobs.get(first), jobs.get(end))) {
				runs.add(jobs.subList(first, end));
				first = end;
			}
		}
		return runs;
	}

	private List<String> addOneByOne(String queue, List<NewJob> jobs, boolean withAliases,
			Map<String, Instant> versions) {
		Arguments arguments = new Arguments().flag(withAliases);
		for (NewJob job : jobs) {
			NewJob.Key key = job.key();
			arguments.bytes(options(job, 1))
				.text((key != null) ? key.value() : null)
				.flag(key != null && key.replaces())
				.time(versions.get(job.id()))
				.text(job.turnKey())
				.text(job.id())
				.bytes(body(job))
				.text(job.watcher());
		}
		return keyspace.runAndWake(ENQUEUE, queue, arguments).array(0).texts();
	}

	private static boolean haveSameOptions(NewJob one, NewJob other) {
		return one.priority() == other.priority() && one.due().equals(other.due())
				&& Objects.equals(one.expiry(), other.expiry())
				&& JobHeaders.haveSameTerms(one.headers(), other.headers());
	}

	/** Returns what {@code readOptions} in {@code shared/layout.lua} reads. */
	private static byte[] options(NewJob job, int count) {
		byte[] terms = JobRecord.storedTerms(JobHeaders.indexTerms(job.headers()));
		byte[] tenant = Objects.requireNonNullElse(TenantKeys.ifAny(job.headers()), "")
			.getBytes(StandardCharsets.US_ASCII);
		ByteBuffer options = ByteBuffer.allocate(OPTIONS_LENGTH + terms.length + tenant.length);
		options.putShort((short) count).putShort((short) job.priority());
		putTime(options, job.due());
		putTime(options, job.expiry());
		return options.putShort((short) terms.length).put(terms).put((byte) tenant.length).put(tenant).array();
	}

	/** Writes whether a time counts from now, and its microseconds. None is infinity. */
	private static void putTime(ByteBuffer options, @Nullable Due due) {
		if (due == null) {
			options.put((byte) 0).putDouble(Double.POSITIVE_INFINITY);
		}
		else if (due.time() != null) {
			options.put((byte) 0).putDouble((double) Micros.of(due.time()));
		}
		else {
			options.put((byte) 1).putDouble((double) Micros.of(due.delay()));
		}
	}

	private static byte[] body(NewJob job) {
		return new Body(job.headers(), job.payload()).stored();
	}

}
