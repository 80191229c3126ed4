/** Faces callers: reads and checks requests, routes them, and writes the answers. */
@NullMarked
package io.oncegate.proxy;

import org.jspecify.annotations.NullMarked;
