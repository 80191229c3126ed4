/** The checks of {@code callers} and {@code auth} that need the whole upstream. */
@NullMarked
package io.oncegate.config.access;

import org.jspecify.annotations.NullMarked;
