/** The {@code check} command: what a configuration guarantees, in plain words. */
@NullMarked
package io.oncegate.cli.check;

import org.jspecify.annotations.NullMarked;
