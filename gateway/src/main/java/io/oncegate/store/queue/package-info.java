/**
 * The two queues that every store keeps by due time: the records that a worker is to look at, and
 * the events that are owed. Entries are put there by the writes of records.
 */
@NullMarked
package io.oncegate.store.queue;

import org.jspecify.annotations.NullMarked;
