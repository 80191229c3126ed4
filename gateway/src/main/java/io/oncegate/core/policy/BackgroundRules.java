package io.oncegate.core.policy;

/**
 * A route's {@code background} setting.
 *
 * @param resendForMillis how long after a generation's first claim the worker may begin a resend; 0
 *     if it only asks
 * @param keptRequestBytes the largest request that is kept
 */
public record BackgroundRules(long resendForMillis, int keptRequestBytes) {}
