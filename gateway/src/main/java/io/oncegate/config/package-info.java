/** Compiles YAML into the types that the rest of the gateway runs on, or says what is wrong. */
@NullMarked
package io.oncegate.config;

import org.jspecify.annotations.NullMarked;
