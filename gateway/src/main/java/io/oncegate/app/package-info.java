/** Wires the packages into a running gateway, reloads it and stops it in order. */
@NullMarked
package io.oncegate.app;

import org.jspecify.annotations.NullMarked;
