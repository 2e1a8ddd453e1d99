package dev.queuejob.internal.store;

import java.util.AbstractList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

import dev.queuejob.JobError;
import dev.queuejob.JobProgress;
import dev.queuejob.internal.support.Text;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * The stored form of a job's errors, headers and progress: JSON in plain ASCII, which
 * survives any character set. Damaged text reads as empty, since it must not keep the job
 * or its neighbours from running.
 */
public final class StoredJson {

	private static final Logger logger = LoggerFactory.getLogger(StoredJson.class);

	private static final JsonMapper MAPPER = JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

	private static final Function<String, List<JobError>> ERRORS = reader(new TypeReference<>() {
	});

	private static final Function<String, Map<String, String>> HEADERS = reader(new TypeReference<>() {
	});

	private static final Function<String, LinkedHashSet<String>> TAGS = reader(new TypeReference<>() {
	});

	private static final Function<String, JobProgress> PROGRESS = reader(new TypeReference<>() {
	});

	/**
	 * Stands for the headers of most jobs, which have only their format. As JSON, that
	 * would slow small jobs by up to a tenth.
	 */
	private static final String FORMAT_ONLY = "2";

	/** Jobs that were enqueued together often have the same headers. */
	private static volatile ReadHeaders lastHeaders = new ReadHeaders(null, Map.of());

	private StoredJson() {
	}

	public static String write(List<JobError> errors) {
		return MAPPER.writeValueAsString(errors);
	}

	/** Returns {@code null} for no headers. */
	public static @Nullable String write(Map<String, String> headers) {
		if (NewJob.CURRENT_FORMAT.equals(headers)) {
			return FORMAT_ONLY;
		}
		return headers.isEmpty() ? null : MAPPER.writeValueAsString(headers);
	}

	public static String write(JobProgress progress) {
		return MAPPER.writeValueAsString(progress);
	}

	public static String write(Set<String> tags) {
		return MAPPER.writeValueAsString(tags);
	}

	/** Reads what {@link #write(Set)} has written. */
	public static Set<String> tags(@Nullable String json) {
		Set<String> tags = read(json, TAGS);
		return (tags != null) ? Collections.unmodifiableSet(tags) : Set.of();
	}

	public static List<JobError> errors(@Nullable String json) {
		List<JobError> errors = read(json, ERRORS);
		return (errors != null) ? errors.stream().filter(Objects::nonNull).toList() : List.of();
	}

	/** Reads the errors only once they are needed, since they are long. */
	public static List<JobError> errorsOnDemand(@Nullable String json) {
		if (!StringUtils.hasLength(json)) {
			return List.of();
		}
		SingletonSupplier<List<JobError>> errors = SingletonSupplier.of(() -> errors(json));
		return new AbstractList<>() {

			@Override
			public JobError get(int index) {
				return errors.obtain().get(index);
			}

			@Override
			public int size() {
				return errors.obtain().size();
			}

		};
	}

	public static Map<String, String> headers(@Nullable String json) {
		if (FORMAT_ONLY.equals(json)) {
			return NewJob.CURRENT_FORMAT;
		}
		ReadHeaders headers = lastHeaders;
		if (!Objects.equals(json, headers.json())) {
			headers = new ReadHeaders(json,
					Collections.unmodifiableMap(Objects.requireNonNullElse(read(json, HEADERS), Map.of())));
			lastHeaders = headers;
		}
		return headers.values();
	}

	public static @Nullable JobProgress progress(@Nullable String json) {
		return read(json, PROGRESS);
	}

	private static <T> @Nullable T read(@Nullable String json, Function<String, T> reader) {
		try {
			return StringUtils.hasLength(json) ? reader.apply(json) : null;
		}
		catch (JacksonException ex) {
			logger.warn("Passing over damaged details of a stored job: {}", Text.line(ex.getOriginalMessage(), 200));
			return null;
		}
	}

	/** Resolves a type once, and not for every job. */
	private static <T> Function<String, T> reader(TypeReference<T> type) {
		return MAPPER.readerFor(type)::readValue;
	}

	private record ReadHeaders(@Nullable String json, Map<String, String> values) {

	}

}
