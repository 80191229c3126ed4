/**
 * Records, outcomes, policies and the pure decisions that keep the promise. Nothing here does I/O,
 * and time is always an argument, in milliseconds of the store's clock.
 */
@NullMarked
package io.oncegate.core;

import org.jspecify.annotations.NullMarked;
