/** The commands. */
@NullMarked
package io.oncegate.cli;

import org.jspecify.annotations.NullMarked;
