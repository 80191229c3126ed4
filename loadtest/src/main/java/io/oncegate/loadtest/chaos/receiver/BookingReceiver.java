package io.oncegate.loadtest.chaos.receiver;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.FullHttpRequest;
import io.oncegate.loadtest.support.LoopbackServer;
import io.oncegate.loadtest.support.Ports;
import io.oncegate.loadtest.support.Secrets;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The application's endpoint for events. It verifies them with Standard Webhooks' own library, and
 * fails some deliveries on purpose, so that events come again and out of order.
 */
public final class BookingReceiver implements AutoCloseable {
  /** Of so many events, the first delivery of one is refused and that of another gets no answer. */
  private static final int FAULT_CYCLE = 100;

  private final String secret = "whsec_" + Secrets.newKey();
  private final Webhook verifier = new Webhook(secret);
  private final Map<String, ReceiverBooks> accounts = new ConcurrentHashMap<>();
  private final Set<String> failedOnce = new HashSet<>();
  private final AtomicInteger invalid = new AtomicInteger();
  private final LoopbackServer server = new LoopbackServer(this::receive);
  private volatile boolean faulty;
  private int deliveries;

  public String url() {
    return "http://" + Ports.HOST + ":" + server.port() + "/events";
  }

  public String secret() {
    return secret;
  }

  public ReceiverBooks books(String account) {
    return accounts.computeIfAbsent(account, any -> new ReceiverBooks());
  }

  /** The deliveries that had no valid signature, or were no event. */
  public int invalidDeliveries() {
    return invalid.get();
  }

  public void failSomeDeliveries(boolean on) {
    faulty = on;
  }

  public void downDuring(Runnable meanwhile) {
    server.downDuring(meanwhile);
  }

  @Override
  public void close() {
    server.close();
  }

  private void receive(Channel channel, FullHttpRequest request) {
    String id = request.headers().get("webhook-id", "");
    int turn = ++deliveries % FAULT_CYCLE;
    if (faulty && turn == 0 && failedOnce.add(id)) {
      channel.writeAndFlush(LoopbackServer.json(500, "{}"));
    } else if (!book(id, request)) {
      invalid.incrementAndGet();
      channel.writeAndFlush(LoopbackServer.json(400, "{}"));
    } else if (faulty && turn == FAULT_CYCLE / 2 && failedOnce.add(id)) {
      channel.close();
    } else {
      channel.writeAndFlush(LoopbackServer.json(200, "{}"));
    }
  }

  /** False if the delivery is invalid. */
  private boolean book(String id, FullHttpRequest request) {
    String body = request.content().toString(UTF_8);
    try {
      verifier.verify(
          body,
          request.headers().names().stream()
              .collect(Collectors.toMap(name -> name, request.headers()::getAll)));
      JsonNode event = JsonMapper.shared().readTree(body);
      books(event.at("/data/scope/0").asString(""))
          .add(id, event.at("/data/key").asString(""), BookedEvent.read(event));
      return true;
    } catch (WebhookVerificationException | JacksonException | DateTimeParseException e) {
      return false;
    }
  }
}
