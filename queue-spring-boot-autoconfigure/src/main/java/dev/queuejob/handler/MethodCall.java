package dev.queuejob.handler;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Supplier;

import dev.queuejob.PermanentJobException;
import dev.queuejob.support.QueueSetupException;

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
		checkAwaitable();
		this.invocable = invocableOn(instance);
		ReflectionUtils.makeAccessible(invocable);
	}

	/** Returns whether the method's work goes on after it has returned. */
	public static boolean returnsFuture(Method method) {
		return Future.class.isAssignableFrom(method.getReturnType())
				|| CompletionStage.class.isAssignableFrom(method.getReturnType());
	}

	private void checkAwaitable() {
		Method method = target.method();
		if (KotlinDetector.isSuspendingFunction(method) || isLazy(method.getReturnType())) {
			throw target.mistake("is reactive or suspending, so its job would count as done before its work is",
					MAKE_IT_WAIT);
		}
		boolean async = AnnotatedElementUtils.hasAnnotation(method, Async.class)
				|| AnnotatedElementUtils.hasAnnotation(target.beanClass(), Async.class);
		if (async && !returnsFuture(method)) {
			throw target.mistake("is @Async, so its job would count as done before its work is",
					"Remove @Async. " + MAKE_IT_WAIT);
		}
	}

	private static boolean isLazy(Class<?> type) {
		return Flow.Publisher.class.isAssignableFrom(type) || (!CompletionStage.class.isAssignableFrom(type)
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

	/** Calls the method, and throws what it or its future threw. */
	public void call(Object... arguments) throws Throwable {
		try {
			Object result = invocable.invoke(bean.get(), arguments);
			if (result != null) {
				await(result);
			}
		}
		catch (InvocationTargetException | ExecutionException ex) {
			throw Objects.requireNonNullElse(ex.getCause(), ex);
		}
	}

	private void await(Object result) throws InterruptedException, ExecutionException {
		if (result instanceof Future<?> future) {
			try {
				future.get();
			}
			finally {
				future.cancel(true);
			}
		}
		else if (result instanceof CompletionStage<?> stage) {
			await(stage.toCompletableFuture());
		}
		else if (isLazy(result.getClass())) {
			throw new PermanentJobException(
					target + " returned a reactive type, which nobody subscribes to. " + MAKE_IT_WAIT);
		}
	}

}
