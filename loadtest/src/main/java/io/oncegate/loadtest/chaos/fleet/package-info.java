/** The fault harness's gateways: their configuration, their admin API, and their alarms. */
@NullMarked
package io.oncegate.loadtest.chaos.fleet;

import org.jspecify.annotations.NullMarked;
