/**
 * Checks a start as a reload is checked. The store keeps the settings under which keys were
 * claimed, and the state folder which store that was. {@link io.oncegate.startup.SettingsKeeper} is
 * the way in.
 */
@NullMarked
package io.oncegate.startup;

import org.jspecify.annotations.NullMarked;
