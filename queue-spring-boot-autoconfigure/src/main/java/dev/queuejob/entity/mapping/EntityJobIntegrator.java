package dev.queuejob.entity.mapping;

import dev.queuejob.entity.EntityJob;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.mapping.Component;

/**
 * Installs the {@link SaveGuard} where an entity has an {@link EntityJob}. Hibernate
 * finds it as a service, so it is there before the first row is read, and in test slices
 * too.
 */
public final class EntityJobIntegrator implements Integrator {

	@Override
	public void integrate(Metadata metadata, BootstrapContext bootstrap, SessionFactoryImplementor factory) {
		boolean used = metadata.getEntityBindings()
			.stream()
			.flatMap((entity) -> entity.getProperties().stream())
			.anyMatch((property) -> property.getValue() instanceof Component component
					&& EntityJob.class.getName().equals(component.getComponentClassName()));
		if (used) {
			SaveGuard guard = new SaveGuard();
			EventListenerRegistry listeners = factory.getEventListenerRegistry();
			listeners.getEventListenerGroup(EventType.POST_LOAD).prependListener(guard);
			listeners.getEventListenerGroup(EventType.PRE_INSERT).prependListener(guard);
			listeners.getEventListenerGroup(EventType.FLUSH_ENTITY).appendListener(guard);
			listeners.getEventListenerGroup(EventType.MERGE).appendListener(guard);
		}
	}

}
