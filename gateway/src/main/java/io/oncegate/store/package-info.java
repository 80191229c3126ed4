/**
 * Keeps records. A store holds no rules: it reads, compares and sets, lists open records and tells
 * the time, so that Redis and SQLite share one state machine.
 */
@NullMarked
package io.oncegate.store;

import org.jspecify.annotations.NullMarked;
