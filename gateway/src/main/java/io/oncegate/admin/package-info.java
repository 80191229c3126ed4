/** The admin listener: health, metrics, the console's files and the operator's API. */
@NullMarked
package io.oncegate.admin;

import org.jspecify.annotations.NullMarked;
