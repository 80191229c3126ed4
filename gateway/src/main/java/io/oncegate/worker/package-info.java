/**
 * Looks at the records on the store's agenda, announces those that stay unknown, and has {@code
 * exchange} settle them in their callers' place. The rules are in {@code core.background}.
 */
@NullMarked
package io.oncegate.worker;

import org.jspecify.annotations.NullMarked;
