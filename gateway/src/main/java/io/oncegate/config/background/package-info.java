/** The route setting {@code background}: its declaration, and the checks on where it is written. */
@NullMarked
package io.oncegate.config.background;

import org.jspecify.annotations.NullMarked;
