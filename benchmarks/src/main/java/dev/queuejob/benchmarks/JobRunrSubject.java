package dev.queuejob.benchmarks;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

import com.zaxxer.hikari.HikariDataSource;
import org.jobrunr.configuration.JobRunr;
import org.jobrunr.jobs.lambdas.JobRequest;
import org.jobrunr.jobs.lambdas.JobRequestHandler;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServerConfiguration;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.sql.common.SqlStorageProviderFactory;

/** JobRunr with job requests, at its shortest poll interval and with no dashboard. */
public final class JobRunrSubject implements Subject {

	private static final AtomicReference<Consumer<Payload>> HANDLER = new AtomicReference<>();

	private final SqlSandbox sandbox;

	private final HikariDataSource pool;

	private final StorageProvider storage;

	private final JobRequestScheduler scheduler;

	JobRunrSubject(SqlSandbox sandbox) {
		this.sandbox = sandbox;
		this.pool = sandbox.pool();
		this.storage = SqlStorageProviderFactory.using(pool);
		this.scheduler = JobRunr.configure()
			.useStorageProvider(storage)
			.useBackgroundJobServer(BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration()
				.andWorkerCount(WORKERS)
				.andPollIntervalInSeconds(5), false)
			.initialize()
			.getJobRequestScheduler();
	}

	@Override
	public Sandbox sandbox() {
		return sandbox;
	}

	@Override
	public void enqueue(Payload payload) {
		scheduler.enqueue(new Request(payload));
	}

	@Override
	public void enqueueAll(List<Payload> payloads) {
		scheduler.enqueue(payloads.stream().map(Request::new));
	}

	@Override
	public void startWorkers(Consumer<Payload> handler) {
		HANDLER.set(handler);
		JobRunr.getBackgroundJobServer().start();
	}

	@Override
	public void stopWorkers() {
		JobRunr.getBackgroundJobServer().stop();
	}

	@Override
	public boolean hasUnfinished() {
		return storage.countJobs(StateName.ENQUEUED) + storage.countJobs(StateName.PROCESSING) > 0;
	}

	@Override
	public void close() {
		JobRunr.destroy();
		pool.close();
	}

	/**
	 * A job.
	 *
	 * @param payload its payload
	 */
	public record Request(Payload payload) implements JobRequest {

		@Override
		public Class<Handler> getJobRequestHandler() {
			return Handler.class;
		}

	}

	/** Runs a job. */
	public static final class Handler implements JobRequestHandler<Request> {

		@Override
		public void run(Request request) {
			Objects.requireNonNull(HANDLER.get()).accept(request.payload());
		}

	}

}
