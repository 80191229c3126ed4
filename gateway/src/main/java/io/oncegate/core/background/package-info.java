/**
 * The rules for finishing the job without a caller: which requests are kept, what the worker does
 * with them, what a caller may be told meanwhile, and which events a write owes. They add to the
 * writes that {@code decision} makes, and never allow a send that it refuses.
 *
 * <ol>
 *   <li>{@code CallerWrites}: a caller's claim keeps its request, and its retries renew the
 *       credentials.
 *   <li>{@code Denial}: whoever is told that nothing happened is never overruled.
 *   <li>{@code WorkerPlan} and {@code WorkerDecider}: the worker's next step, and its result.
 *   <li>{@code SideWrites} and {@code EventRules}: what every write of a record takes along.
 * </ol>
 */
@NullMarked
package io.oncegate.core.background;

import org.jspecify.annotations.NullMarked;
