package dev.queuejob.autoconfigure.properties;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.BindContext;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PlaceholdersResolver;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConverterNotFoundException;
import org.springframework.core.env.Environment;

/**
 * Reads properties and annotation values, forgiving stray spaces and the case of units.
 */
public final class Settings {

	private static final Pattern QUANTITY = Pattern.compile("(\\d+)\\s*([a-zA-Z]{1,2})");

	private final Environment environment;

	private final PlaceholdersResolver values;

	private final QueueProperties properties;

	public Settings(Environment environment) {
		PlaceholdersResolver placeholders = new PropertySourcesPlaceholdersResolver(environment);
		this.environment = environment;
		this.values = (value) -> {
			Object resolved = placeholders.resolvePlaceholders(value);
			return (resolved instanceof String text) ? tidy(text) : resolved;
		};
		this.properties = bind("queue", QueueProperties.class);
	}

	private static String tidy(String value) {
		Matcher quantity = QUANTITY.matcher(value.strip());
		return quantity.matches() ? quantity.group(1) + quantity.group(2).toUpperCase(Locale.ROOT) : value.strip();
	}

	public QueueProperties properties() {
		return properties;
	}

	public <T> T bind(String prefix, Class<T> type) {
		return new Binder(ConfigurationPropertySources.get(environment), values).bindOrCreate(prefix, Bindable.of(type),
				new ForeignRoot());
	}

	/** Reads one of Boot's own properties. */
	public @Nullable Duration durationIfSet(String name) {
		return Binder.get(environment).bind(name, Duration.class).orElse(null);
	}

	/**
	 * Binds the settings of one queue or timer. The bound maps do not have them all,
	 * since Boot cuts a key at its first dot, and a variable's at its first underscore.
	 * @param map one of the prefixes in {@link NamedProperties}
	 */
	public <T> T bindNamed(String map, String name, Class<T> type) {
		ConfigurationPropertyName parent = ConfigurationPropertyName.of(map);
		List<ConfigurationPropertySource> sources = namedProperties().stream()
			.filter((named) -> named.source().containsDescendantOf(parent) != ConfigurationPropertyState.ABSENT)
			.map(ConfigurationPropertySource.class::cast)
			.toList();
		return new Binder(sources, values).bindOrCreate(NamedProperties.prefix(map, name), type);
	}

	private List<NamedProperties> namedProperties() {
		return StreamSupport.stream(ConfigurationPropertySources.get(environment).spliterator(), false)
			.map(NamedProperties::new)
			.toList();
	}

	public QueueSettings ofQueue(String queue) {
		return bindNamed(NamedProperties.QUEUES, queue, QueueSettings.class);
	}

	/**
	 * Returns the queues whose backend a property names, as that property spells them.
	 */
	public List<String> queuesWithOwnBackend() {
		return namedProperties().stream().flatMap((source) -> source.queuesWith("backend")).toList();
	}

	/**
	 * Reads a duration in an annotation.
	 * @return {@code null} for an empty value
	 * @throws IllegalArgumentException if it is not a duration
	 */
	public @Nullable Duration duration(String attribute, String value) {
		String text = tidy(environment.resolveRequiredPlaceholders(value));
		try {
			return text.isEmpty() ? null : DurationStyle.detectAndParse(text);
		}
		catch (IllegalArgumentException ex) {
			throw new IllegalArgumentException(
					attribute + " = \"" + value + "\" is not a duration such as 30s, 5m or PT30S", ex);
		}
	}

	/**
	 * Leaves a value of plain {@code queue}, such as the environment variable
	 * {@code QUEUE}, to the application. The binder fails on such a value only if none of
	 * our properties is set.
	 */
	private static final class ForeignRoot implements BindHandler {

		@Override
		public Object onFailure(ConfigurationPropertyName name, Bindable<?> target, BindContext context,
				Exception error) throws Exception {
			if (name.getNumberOfElements() == 1 && error instanceof ConverterNotFoundException) {
				return new Binder(List.of()).bindOrCreate(name, target, null);
			}
			throw error;
		}

	}

}
