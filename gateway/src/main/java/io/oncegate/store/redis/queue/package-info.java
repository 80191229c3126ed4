/**
 * The agenda and the outbox in Redis. A queue lies in 256 parts in a Cluster, each in the slot of
 * the records that feed it, and else in one.
 */
@NullMarked
package io.oncegate.store.redis.queue;

import org.jspecify.annotations.NullMarked;
