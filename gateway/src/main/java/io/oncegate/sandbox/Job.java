package io.oncegate.sandbox;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One thing that the application wants done, and what it saw of each try. */
final class Job {
  private static final int MAX_TRIES_SHOWN = 8;
  private static final Duration TIMEOUT = Duration.ofSeconds(2 * AnswerDelay.HOLD_SECONDS);

  private final SandboxProvider provider;
  private final ObjectNode order;
  private final String reference;
  private final Deque<ObjectNode> tries = new ArrayDeque<>();
  private int tryCount;
  private @Nullable Try current;

  private record Try(
      CompletableFuture<HttpResponse<String>> call, AnswerDelay line, ObjectNode seen) {}

  Job(SandboxProvider provider, ObjectNode order) {
    this.provider = provider;
    this.order = order;
    this.reference = Ledger.referenceOf(order);
  }

  static HttpRequest.Builder request(URI base, SandboxProvider provider, ObjectNode order) {
    return HttpRequest.newBuilder(base.resolve(provider.collection()))
        .timeout(TIMEOUT)
        .header("Content-Type", "application/json")
        .POST(HttpRequest.BodyPublishers.ofString(order.toString()));
  }

  /**
   * Sends the same request as every time before.
   *
   * @param base where the provider is reached, with a final slash
   * @param loop the thread that owns this job
   */
  void send(HttpClient client, URI base, boolean withKey, Executor loop) {
    if (current != null) {
      throw new SandboxException(409, "A request is already under way.");
    }
    HttpRequest.Builder request = request(base, provider, order);
    if (withKey) {
      request.header("Idempotency-Key", reference);
    }
    AnswerDelay line = new AnswerDelay(reference);
    provider.watch(line);
    Try started =
        new Try(
            client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()),
            line,
            nextTry());
    current = started;
    started.call().whenCompleteAsync((response, failure) -> onEnded(started, response), loop);
  }

  /** The power fails: the application's connection and the provider's both go down. */
  void cut() {
    Try held = held();
    held.call().cancel(true);
    held.line().cut();
  }

  void deliver() {
    held().line().deliver();
  }

  /** Lets a request that is under way run to its end. */
  void abandon() {
    if (current != null) {
      current.line().deliver();
    }
  }

  String reference() {
    return reference;
  }

  boolean wasTried() {
    return tryCount > 0;
  }

  /** Whether the provider has acted, and holds its answer back. */
  boolean isHeld() {
    return current != null && current.line().isHolding();
  }

  ObjectNode toJson() {
    ObjectNode json = SandboxReply.object().put("reference", reference).put("phase", phase());
    json.putArray("tries").addAll(tries.stream().map(ObjectNode::deepCopy).toList());
    json.putArray("ledger").addAll(provider.ledger().about(reference));
    return json;
  }

  private String phase() {
    if (current == null) {
      return "idle";
    }
    return isHeld() ? "held" : "sending";
  }

  private Try held() {
    if (current == null || !isHeld()) {
      throw new SandboxException(409, "No answer is on its way.");
    }
    return current;
  }

  private ObjectNode nextTry() {
    if (tries.size() == MAX_TRIES_SHOWN) {
      tries.removeFirst();
    }
    tries.add(SandboxReply.object().put("number", ++tryCount).put("result", "waiting"));
    return tries.getLast();
  }

  private void onEnded(Try ended, @Nullable HttpResponse<String> response) {
    current = null;
    ended.line().deliver();
    if (response == null) {
      ended.seen().put("result", "lost");
      return;
    }
    ended
        .seen()
        .put("result", "answered")
        .put("status", response.statusCode())
        .put("idempotency_status", response.headers().firstValue("Idempotency-Status").orElse(null))
        .put("body", response.body());
  }
}
