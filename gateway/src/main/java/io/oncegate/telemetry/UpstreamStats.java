package io.oncegate.telemetry;

import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.OpenIndex;
import io.oncegate.store.queue.Agenda;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One upstream's figures for the console, summed over its routes.
 *
 * @param requests by outcome, without those that have not occurred
 * @param observed likewise, by what observe mode found
 * @param open null while the store cannot count its open records
 * @param agenda null while it cannot count the worker's, and for an upstream that has left the file
 */
public record UpstreamStats(
    Map<String, Long> requests,
    Map<String, Long> observed,
    long duplicatesPrevented,
    long changedKeys,
    TelemetryListener.BreakerState breaker,
    OpenIndex.@Nullable OpenCounts open,
    Agenda.@Nullable AgendaCounts agenda) {}
