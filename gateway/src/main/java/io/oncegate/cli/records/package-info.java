/** The commands that call the admin API of a running gateway. */
@NullMarked
package io.oncegate.cli.records;

import org.jspecify.annotations.NullMarked;
