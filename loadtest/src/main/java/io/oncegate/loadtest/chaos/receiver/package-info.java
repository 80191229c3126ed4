/** The fault harness's receiver of events, and the books that it builds from them. */
@NullMarked
package io.oncegate.loadtest.chaos.receiver;

import org.jspecify.annotations.NullMarked;
