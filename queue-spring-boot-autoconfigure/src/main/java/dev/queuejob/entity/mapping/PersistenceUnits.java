package dev.queuejob.entity.mapping;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.queuejob.store.Signals;
import dev.queuejob.support.QueueSetupException;
import jakarta.persistence.EntityManagerFactory;
import org.hibernate.SessionFactory;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.persister.entity.EntityPersister;

/** The application's Hibernate persistence units, which are not touched until needed. */
public final class PersistenceUnits {

	private final Supplier<Stream<EntityManagerFactory>> factories;

	public PersistenceUnits(Supplier<Stream<EntityManagerFactory>> factories) {
		this.factories = factories;
	}

	/**
	 * Finds where an entity keeps one of its jobs.
	 * @param state the job attribute's name, or an empty string for the only one
	 * @throws QueueSetupException if it cannot be a queue
	 */
	public JobMapping mappingOf(Class<?> entity, String state) {
		for (EntityManagerFactory factory : all()) {
			EntityPersister persister = hibernate(factory).getMappingMetamodel().findEntityDescriptor(entity);
			if (persister != null) {
				return new JobMapping(factory, persister, state);
			}
		}
		throw new QueueSetupException(entity.getName() + " is not an entity that Hibernate manages.",
				"Annotate it with @Entity, and put it in a package that is scanned for entities.");
	}

	/**
	 * Sends wake-ups for saved rows. The signals are asked for only if there are jobs.
	 */
	public void wakeWorkersThrough(Supplier<Signals> signals) {
		all().stream()
			.map(PersistenceUnits::hibernate)
			.filter(PersistenceUnits::hasJobs)
			.distinct()
			.forEach((factory) -> {
				RowWakeups wakeups = new RowWakeups(signals.get());
				EventListenerRegistry listeners = factory.getEventListenerRegistry();
				listeners.getEventListenerGroup(EventType.POST_INSERT).appendListener(wakeups);
				listeners.getEventListenerGroup(EventType.POST_UPDATE).appendListener(wakeups);
			});
	}

	private static boolean hasJobs(SessionFactoryImplementor factory) {
		List<JobAttribute> jobs = new ArrayList<>();
		factory.getMappingMetamodel().forEachEntityDescriptor((entity) -> jobs.addAll(JobAttribute.allOf(entity)));
		return !jobs.isEmpty();
	}

	private List<EntityManagerFactory> all() {
		return factories.get().filter(SessionFactory.class::isInstance).toList();
	}

	private static SessionFactoryImplementor hibernate(EntityManagerFactory factory) {
		return factory.unwrap(SessionFactoryImplementor.class);
	}

}
