/** Checks that an inbound webhook was signed by its sender. */
@NullMarked
package io.oncegate.webhook;

import org.jspecify.annotations.NullMarked;
