/**
 * The embedded store: one SQLite file for one process. Loops queue their calls for a single thread,
 * which carries out all that are waiting in one transaction and replies once that is on the disk.
 */
@NullMarked
package io.oncegate.store.sqlite;

import org.jspecify.annotations.NullMarked;
