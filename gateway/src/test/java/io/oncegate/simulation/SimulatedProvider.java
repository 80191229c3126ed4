package io.oncegate.simulation;

import io.oncegate.core.SampleRequest;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.message.Request;
import io.oncegate.core.message.Response;
import io.oncegate.spi.UpstreamClient;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A provider and the network before it. Its ledger is the witness of what really happened. */
final class SimulatedProvider {
  /** What befalls one call. */
  enum Fate {
    ANSWERED,
    UNREACHABLE,
    REQUEST_LOST,
    ANSWER_LOST,
    THROTTLED,
    FAILS_BEFORE_ACTING,
    FAILS_AFTER_ACTING,
    REDIRECTED
  }

  /** A call's fate, and how long it takes to connect, to be acted on, and to be answered. */
  record Course(Fate fate, long connect, long act, long answer) {
    static Course of(Fate fate) {
      return new Course(fate, 1, 5, 5);
    }

    static Course bad(Timeline timeline) {
      return new Course(
          List.of(Fate.values()).get(timeline.random.nextInt(Fate.values().length)),
          timeline.upTo(timeline.chance(0.2) ? 1_500 : 5),
          timeline.upTo(SLOWEST_MILLIS),
          timeline.upTo(timeline.chance(0.5) ? 4_000 : 20));
    }
  }

  /** An answer that a gateway has received, and when it sent the request. */
  record Delivery(Node node, Request request, long sentAt, Response response) {}

  private record Effect(String key, Response receipt, long searchableAt) {}

  private record Remembered(Response response, long until) {}

  /** The longest that it takes to act, and to show an action: together within settle. */
  static final long SLOWEST_MILLIS = 900;

  static final String DECLINED = "declined";
  static final int BLOCKED = 409;

  /** Courses for the next calls, ahead of {@link #courses}. */
  final Deque<Course> script = new ArrayDeque<>();

  final List<Request> calls = new ArrayList<>();
  Supplier<Course> courses = () -> Course.of(Fate.ANSWERED);
  long searchLagMillis;
  boolean searchShowsDeclines;

  /** Until when each of these keys is refused for want of funds. */
  final Map<String, Long> fundedAt = new HashMap<>();

  /** Until when each of these keys fails in a way that no list calls a refusal. */
  final Map<String, Long> blockedUntil = new HashMap<>();

  final Set<String> expiredTokens = new HashSet<>();

  /** In seconds, on each 429 and 503. */
  String retryAfter = "0";

  /** Told of each call as it leaves a gateway. */
  Consumer<Request> onCall = request -> {};

  /** Told of each answer as it reaches a gateway. */
  Consumer<Delivery> onDelivery = delivery -> {};

  private final Timeline timeline;
  private final long windowMillis;
  private final List<Effect> ledger = new ArrayList<>();
  private final Map<String, Remembered> byProviderKey = new HashMap<>();

  /** A window of 0 makes a provider that does not deduplicate. */
  SimulatedProvider(Timeline timeline, long windowMillis) {
    this.timeline = timeline;
    this.windowMillis = windowMillis;
  }

  List<Response> receipts(String key) {
    return ledger.stream().filter(effect -> effect.key().equals(key)).map(Effect::receipt).toList();
  }

  long calls(String method) {
    return calls.stream().filter(call -> call.method().equals(method)).count();
  }

  UpstreamClient link(Node node) {
    return (request, policy, sendByNanos, listenMillis, then) -> {
      Course course = script.isEmpty() ? courses.get() : script.poll();
      node.schedule(
          course.connect(),
          () -> {
            if (course.fate() == Fate.UNREACHABLE || node.nanoTime() - sendByNanos > 0) {
              then.accept(new Outcome.NotSent("not connected in time"));
            } else {
              send(node, request, course, listenMillis, then);
            }
          });
    };
  }

  private void send(
      Node node, Request request, Course course, long listenMillis, Consumer<Outcome> then) {
    calls.add(request);
    onCall.accept(request);
    long sentAt = timeline.now();
    long roundTrip = course.act() + course.answer();
    boolean lost =
        course.fate() == Fate.REQUEST_LOST
            || course.fate() == Fate.ANSWER_LOST
            || roundTrip > listenMillis;
    if (lost) {
      // A broken connection may be noticed before the provider has even acted.
      long noticed = roundTrip > listenMillis ? listenMillis : course.answer();
      node.schedule(noticed, () -> then.accept(new Outcome.Lost("no answer")));
    }
    if (course.fate() != Fate.REQUEST_LOST) {
      timeline.after(
          course.act(),
          () -> {
            Response response = serve(request, course.fate());
            if (!lost) {
              node.schedule(
                  course.answer(),
                  () -> {
                    onDelivery.accept(new Delivery(node, request, sentAt, response));
                    then.accept(new Outcome.Answered(response, null));
                  });
            }
          });
    }
  }

  private Response serve(Request request, Fate fate) {
    if (fate == Fate.REDIRECTED) {
      return SampleRequest.response(307, "moved");
    }
    if (fate == Fate.THROTTLED || fate == Fate.FAILS_BEFORE_ACTING) {
      return SampleRequest.response(
          fate == Fate.THROTTLED ? 429 : 503, "not now", "Retry-After", retryAfter);
    }
    if (expiredTokens.contains(request.headers().first("Authorization"))) {
      return SampleRequest.response(401, "expired");
    }
    Response response =
        request.method().equals("GET") ? search(request.path()) : deduplicate(request);
    return fate == Fate.FAILS_AFTER_ACTING ? SampleRequest.response(500, "oops") : response;
  }

  private Response search(String key) {
    return ledger.stream()
        .filter(effect -> effect.key().equals(key) && effect.searchableAt() <= timeline.now())
        .map(Effect::receipt)
        .findFirst()
        .orElse(
            searchShowsDeclines
                ? SampleRequest.response(402, DECLINED)
                : SampleRequest.response(404, "none"));
  }

  private Response deduplicate(Request request) {
    String providerKey = request.headers().first("Idempotency-Key");
    Remembered first = byProviderKey.get(providerKey);
    if (first != null && timeline.now() < first.until()) {
      return first.response();
    }
    Response response = act(request);
    byProviderKey.put(providerKey, new Remembered(response, timeline.now() + windowMillis));
    return response;
  }

  private Response act(Request request) {
    if (request.body().toUtf8().equals(DECLINED)) {
      return SampleRequest.response(402, DECLINED);
    }
    if (timeline.now() < fundedAt.getOrDefault(request.path(), 0L)) {
      return SampleRequest.response(SampleRequest.NO_FUNDS, "no funds");
    }
    if (timeline.now() < blockedUntil.getOrDefault(request.path(), 0L)) {
      return SampleRequest.response(BLOCKED, "blocked at " + timeline.now());
    }
    Response receipt = SampleRequest.response(201, "receipt " + ledger.size());
    ledger.add(new Effect(request.path(), receipt, timeline.now() + searchLagMillis));
    return receipt;
  }
}
