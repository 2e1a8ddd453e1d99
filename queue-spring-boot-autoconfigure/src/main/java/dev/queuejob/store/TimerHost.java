package dev.queuejob.store;

/** A store that keeps timers beside its jobs. */
public interface TimerHost extends JobStore {

	TimerStore timers();

}
