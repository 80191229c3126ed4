/**
 * What stands before every store: the replay cache, the bounds on large records, and the timers.
 */
@NullMarked
package io.oncegate.store.cache;

import org.jspecify.annotations.NullMarked;
