package io.oncegate.config;

import java.util.Map;

/**
 * The route of one request.
 *
 * @param params the values of the pattern's {@code {param}} segments
 * @param protects whether the request is protected or observed; if not, it streams through
 */
public record RouteMatch(Route route, Map<String, String> params, boolean protects) {}
