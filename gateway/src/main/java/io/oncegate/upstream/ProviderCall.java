package io.oncegate.upstream;

import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;

/** A request on its way to a provider, with the headers that {@code auth} gives it. */
abstract class ProviderCall implements Pool.Taker {
  final NettyUpstreamClient client;

  /** Set before a connection is asked for. */
  Headers credentials = Headers.NONE;

  ProviderCall(NettyUpstreamClient client) {
    this.client = client;
  }

  /** The request as the provider gets it. */
  final Request authenticated(Request request) {
    return credentials.fields().isEmpty()
        ? request
        : new Request(
            request.method(),
            request.path(),
            request.query(),
            request.headers().with(credentials),
            request.body());
  }

  final void onStatus(int status) {
    if (status == 401) {
      client.authenticator.onUnauthorized(credentials);
    }
  }
}
