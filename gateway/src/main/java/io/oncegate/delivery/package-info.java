/** Takes the events that the store owes, signs them and posts them to their receivers. */
@NullMarked
package io.oncegate.delivery;

import org.jspecify.annotations.NullMarked;
