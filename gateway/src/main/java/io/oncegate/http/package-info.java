/**
 * What both sides of the proxy share: the transport, header rules, problems and the memory budget.
 */
@NullMarked
package io.oncegate.http;

import org.jspecify.annotations.NullMarked;
