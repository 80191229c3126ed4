/** Says who a request is: its key, record id, fingerprint, credentials and provider key. */
@NullMarked
package io.oncegate.identity;

import org.jspecify.annotations.NullMarked;
