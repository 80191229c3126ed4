/** What a gateway keeps for its user outside the store. */
@NullMarked
package io.oncegate.state;

import org.jspecify.annotations.NullMarked;
