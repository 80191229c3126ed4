/**
 * Reaches providers: pools, TLS and streaming. An attempt ends as not sent, answered or lost, and
 * nothing here ever repeats one.
 */
@NullMarked
package io.oncegate.upstream;

import org.jspecify.annotations.NullMarked;
