/** How many calls an upstream is given at a time, and when it is given none. */
@NullMarked
package io.oncegate.capacity;

import org.jspecify.annotations.NullMarked;
