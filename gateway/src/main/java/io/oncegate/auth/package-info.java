/**
 * The upstream settings {@code callers} and {@code auth}: who may use an upstream, and the
 * credentials that the gateway adds to a request as it leaves.
 */
@NullMarked
package io.oncegate.auth;

import org.jspecify.annotations.NullMarked;
