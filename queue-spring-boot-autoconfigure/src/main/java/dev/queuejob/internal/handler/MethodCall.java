package dev.queuejob.internal.handler;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.queuejob.PermanentJobException;
import dev.queuejob.internal.support.OptionalClass;
import dev.queuejob.internal.support.QueueSetupException;
import org.jspecify.annotations.Nullable;

import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.ReflectionUtils;

/** Calls a bean's method through its proxies, and waits until its work is really done. */
public final class MethodCall {

	private static final String MAKE_IT_WAIT = "Make it wait for its work, or return a CompletableFuture. "
			+ "It already runs on a background thread.";

	/** Spring has adapters for some of these, and only beside the bridge to Reactor. */
	private static final List<Class<?>> COROUTINE_TYPES = Stream
		.of(OptionalClass.COROUTINE_JOB, OptionalClass.COROUTINE_FLOW)
		.filter(OptionalClass::isPresent)
		.<Class<?>>map(OptionalClass::load)
		.toList();

	private final BeanMethod target;

	private final Supplier<Object> bean;

	private final Method invocable;

	/**
	 * Creates the bean if it is lazy.
	 * @throws QueueSetupException if the method cannot be called or awaited
	 */
	public MethodCall(BeanMethod target, BeanFactory beans) {
		this.target = target;
		Object instance = beans.getBean(target.beanName());
		this.bean = beans.isSingleton(target.beanName()) ? () -> instance : () -> beans.getBean(target.beanName());
		checkAwaitable(target);
		this.invocable = invocableOn(instance);
		ReflectionUtils.makeAccessible(invocable);
	}

	/** Returns whether the method's work goes on after it has returned. */
	public static boolean returnsFuture(Method method) {
		return Future.class.isAssignableFrom(method.getReturnType())
				|| CompletionStage.class.isAssignableFrom(method.getReturnType());
	}

	static void checkAwaitable(BeanMethod target) {
		Method method = target.method();
		if (KotlinDetector.isSuspendingFunction(method)) {
			throw target.mistake("is a suspending function, which cannot be awaited",
					"Wrap its body in runBlocking instead.");
		}
		if (isLazy(method.getReturnType())) {
			throw target.mistake(
					"returns a reactive or coroutine type, so its job would count as done before its work is",
					MAKE_IT_WAIT);
		}
		boolean async = AnnotatedElementUtils.hasAnnotation(method, Async.class)
				|| AnnotatedElementUtils.hasAnnotation(target.beanClass(), Async.class);
		if (async && !returnsFuture(method)) {
			throw target.mistake("is @Async, so its job would count as done before its work is",
					"Remove @Async. " + MAKE_IT_WAIT);
		}
	}

	/** Spring's adapters are asked last, since they take a tenth of a second to load. */
	private static boolean isLazy(Class<?> type) {
		return Flow.Publisher.class.isAssignableFrom(type)
				|| COROUTINE_TYPES.stream().anyMatch((coroutine) -> coroutine.isAssignableFrom(type))
				|| (!CompletionStage.class.isAssignableFrom(type) && !type.getPackageName().equals("java.lang")
						&& ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null);
	}

	private Method invocableOn(Object instance) {
		int modifiers = target.method().getModifiers();
		if (Modifier.isStatic(modifiers)) {
			throw target.mistake("is static", "Make it an instance method.");
		}
		if (AopUtils.isCglibProxy(instance) && (Modifier.isPrivate(modifiers) || Modifier.isFinal(modifiers))) {
			throw target.mistake("is private or final, so a call would bypass the bean's proxy",
					"Remove that modifier. In Kotlin, make the function open.");
		}
		try {
			return AopUtils.selectInvocableMethod(target.method(), instance.getClass());
		}
		catch (IllegalStateException ex) {
			throw target.mistake("is on none of the interfaces that the bean's proxy exposes",
					"Declare it on one of them, or set spring.aop.proxy-target-class=true.");
		}
	}

	/** Calls the method, and returns or throws what it or its future did. */
	public @Nullable Object call(@Nullable Object... arguments) throws Throwable {
		try {
			return await(invocable.invoke(bean.get(), arguments));
		}
		catch (InvocationTargetException | ExecutionException ex) {
			throw Objects.requireNonNullElse(ex.getCause(), ex);
		}
	}

	/** A future may complete with another, whose work counts too. */
	private @Nullable Object await(@Nullable Object result) throws InterruptedException, ExecutionException {
		// A stage can be a Future that refuses to be waited for.
		Object pending = (result instanceof CompletionStage<?> stage) ? stage.toCompletableFuture() : result;
		if (pending instanceof Future<?> future) {
			try {
				return await(future.get());
			}
			finally {
				future.cancel(true);
			}
		}
		if (pending != null && isLazy(pending.getClass())) {
			throw new PermanentJobException(
					target + " returned a reactive or coroutine type, which nobody waits for. " + MAKE_IT_WAIT);
		}
		return pending;
	}

}
