package io.oncegate.loadtest.chaos.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.oncegate.loadtest.chaos.settings.Timings;
import io.oncegate.loadtest.support.LoopbackServer;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** The HTTP server of all the providers, which also injects request faults. */
public final class ProviderServer implements AutoCloseable {
  /** Keeps requests at the provider for a moment, where a fault can catch them. */
  private static final int MAX_LATENCY_MILLIS = 30;

  private final Map<String, ProviderAccount> accounts = new ConcurrentHashMap<>();
  private final LoopbackServer server = new LoopbackServer(this::receive);
  private long lastRequestId;

  public int port() {
    return server.port();
  }

  public void unreachableDuring(Runnable meanwhile) {
    server.downDuring(meanwhile);
  }

  /** Answers every call with 429 meanwhile. */
  public void throttleDuring(Runnable meanwhile) {
    accounts.values().forEach(account -> account.throttle(true));
    meanwhile.run();
    accounts.values().forEach(account -> account.throttle(false));
  }

  public ProviderAccount open(String name, OptionalLong faultSeed) {
    ProviderAccount account = new ProviderAccount(faultSeed);
    accounts.put(name, account);
    return account;
  }

  @Override
  public void close() {
    server.close();
  }

  private void receive(Channel channel, FullHttpRequest request) {
    ProviderAccount.PlannedAnswer outcome = serve(request);
    int delayMillis =
        outcome.fault() == RequestFault.ANSWER_LATE
            ? Timings.LATE_ANSWER_MILLIS
            : ThreadLocalRandom.current().nextInt(MAX_LATENCY_MILLIS);
    channel
        .eventLoop()
        .schedule(() -> answer(channel, outcome), delayMillis, TimeUnit.MILLISECONDS);
  }

  private ProviderAccount.PlannedAnswer serve(FullHttpRequest request) {
    ProviderAccount account = accounts.get(request.headers().get("Account", ""));
    QueryStringDecoder target = new QueryStringDecoder(request.uri());
    for (ProviderKind provider : ProviderKind.values()) {
      if (account == null || !provider.path(false).equals(target.path())) {
        continue;
      }
      if (request.method().equals(HttpMethod.POST)) {
        return account.post(
            provider, request.headers().get("Idempotency-Key"), request.content().toString(UTF_8));
      }
      if (provider == ProviderKind.COURIER && target.parameters().containsKey("reference")) {
        return account.search(target.parameters().get("reference").get(0));
      }
    }
    return new ProviderAccount.PlannedAnswer(
        404, "{\"error\":\"no such account or path\"}", false, null);
  }

  private void answer(Channel channel, ProviderAccount.PlannedAnswer outcome) {
    RequestFault fault = outcome.fault();
    if (fault == RequestFault.REQUEST_LOST || fault == RequestFault.ANSWER_LOST) {
      channel.close();
    } else if (fault == RequestFault.RATE_LIMITED) {
      channel.writeAndFlush(response(429, "{\"error\":\"slow down\"}"));
    } else if (fault == RequestFault.UNAUTHORIZED) {
      channel.writeAndFlush(response(401, "{\"error\":\"token expired\"}"));
    } else if (fault == RequestFault.ERROR_AFTER_ACTING) {
      channel.writeAndFlush(response(500, "{\"error\":\"internal\"}"));
    } else {
      FullHttpResponse response = response(outcome.status(), outcome.body());
      if (outcome.replayed()) {
        response.headers().set("Idempotent-Replayed", "true");
      }
      if (fault == RequestFault.ANSWER_TRUNCATED) {
        response.content().writerIndex(response.content().writerIndex() / 2);
        channel.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
      } else {
        channel.writeAndFlush(response);
      }
    }
  }

  private FullHttpResponse response(int status, String body) {
    FullHttpResponse response = LoopbackServer.json(status, body);
    // New on every call, so that even the bank's replay can be told from its first answer.
    response.headers().set("Request-Id", ++lastRequestId);
    return response;
  }
}
