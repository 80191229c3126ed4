/** The {@code notify} setting: who is told of events, and of which. */
@NullMarked
package io.oncegate.notify;

import org.jspecify.annotations.NullMarked;
