/** The {@code records} command: the admin API from a shell. */
@NullMarked
package io.oncegate.cli.records;

import org.jspecify.annotations.NullMarked;
