/**
 * What operators see of the queues, through Spring Boot Actuator. Not for applications.
 */
@NullMarked
package dev.queuejob.actuate;

import org.jspecify.annotations.NullMarked;
