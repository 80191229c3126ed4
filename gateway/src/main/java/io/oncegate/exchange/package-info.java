/**
 * Carries out the decisions of {@code core}: reads a record, decides, acts, and decides again. It
 * knows the world only through {@code Loop}, {@code Store} and {@code Provider}.
 */
@NullMarked
package io.oncegate.exchange;

import org.jspecify.annotations.NullMarked;
