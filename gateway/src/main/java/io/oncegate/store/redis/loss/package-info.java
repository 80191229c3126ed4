/**
 * Notices that Redis has lost records.
 *
 * <p>A <em>part</em> is what Redis keeps or loses as a whole: one bucket of a Cluster, or all of
 * any other database. Each part holds the store's {@code Stamp}, and for each gateway a
 * <em>mark</em>, which rises with every claim that this gateway makes there. {@code LossRules}
 * judges them. Only {@code RedisStamps} does input or output, so the simulation runs all the rest.
 */
@NullMarked
package io.oncegate.store.redis.loss;

import org.jspecify.annotations.NullMarked;
