package io.oncegate.delivery;

import static java.util.stream.Collectors.toMap;

import io.oncegate.config.yaml.ClientTls;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.EventType;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.message.Request;
import io.oncegate.core.message.Response;
import io.oncegate.core.policy.Subscription;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.notify.Receiver;
import io.oncegate.simulation.Timeline;
import io.oncegate.spi.DeliveryListener;
import io.oncegate.spi.Loop;
import io.oncegate.spi.ReceiverClient;
import io.oncegate.store.Samples;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Instances, their store and their receivers on virtual time, so that days pass in a moment. */
abstract class DeliveryFixture {
  static final long SECOND = 1_000;
  static final long MINUTE = 60 * SECOND;
  static final long HOUR = 60 * MINUTE;
  static final long DAY = 24 * HOUR;
  static final Outcome UNREACHABLE = new Outcome.NotSent("the connection was refused");
  static final Outcome SILENCE = new Outcome.Lost("no response came in time");

  final Timeline time = new Timeline(1);
  final SimulatedOutbox outbox = new SimulatedOutbox(time);
  final App app = new App("app", Set.of());
  final Set<DeliveryListener.PostResult> results = new HashSet<>();
  final List<String> givenUp = new ArrayList<>();
  boolean storeIsChecked = true;
  private long revision;

  static Outcome answer(int status, String... headers) {
    return new Outcome.Answered(new Response(status, Headers.of(headers), Bytes.EMPTY), null);
  }

  Instance start(App... receivers) {
    return startWith("bank", receivers);
  }

  /** With a file that has this upstream, and "mail". */
  Instance startWith(String upstream, App... receivers) {
    Instance instance = new Instance(upstream);
    instance.reload(receivers);
    return instance;
  }

  /** Owes events of the upstream "bank" now, and returns their ids. */
  List<String> owe(String queue, int count) {
    return owe(queue, count, "bank", 0);
  }

  List<String> owe(String queue, int count, String upstream, long ageMillis) {
    long at = time.now() - ageMillis;
    KeyRecord record = Samples.unknown(Samples.recordKey(upstream), at);
    List<Event> events =
        IntStream.rangeClosed(1, count)
            .mapToObj(n -> new Event(queue, EventType.UNKNOWN, at, record.withRevision(++revision)))
            .toList();
    events.forEach(outbox::owe);
    return events.stream().map(Event::id).toList();
  }

  /** One request that a receiver got. */
  record Try(String id, long at, Bytes body) {}

  /** A receiver that takes 20 ms to answer, or all the time there is for {@link #SILENCE}. */
  final class App implements ReceiverClient {
    final Receiver receiver;
    final List<Try> tries = new ArrayList<>();
    final List<String> accepted = new ArrayList<>();
    Function<String, Outcome> answers = id -> answer(204);
    int mostAtOnce;
    private int open;

    App(String name, Set<String> upstreams) {
      this(name, upstreams, 0);
    }

    App(String name, Set<String> upstreams, long afterMillis) {
      receiver =
          new Receiver(
              URI.create("http://127.0.0.1/" + name),
              List.of(Samples.key(1)),
              new Subscription(name, Set.of(EventType.UNKNOWN), afterMillis),
              upstreams,
              null,
              ClientTls.DEFAULT);
    }

    void always(Outcome outcome) {
      answers = id -> outcome;
    }

    @Override
    public void post(Request request, Consumer<Outcome> then) {
      String id = request.headers().first("webhook-id");
      tries.add(new Try(id, time.now(), request.body()));
      mostAtOnce = Math.max(mostAtOnce, ++open);
      Outcome outcome = answers.apply(id);
      if (PostFailure.of(outcome, 0) == null) {
        accepted.add(id);
      }
      time.after(
          outcome.equals(SILENCE) ? TIMEOUT_MILLIS : 20,
          () -> {
            open--;
            then.accept(outcome);
          });
    }
  }

  /** A gateway on a shared store. */
  final class Instance implements Loop, DeliveryListener {
    private final Queues queues =
        new Queues(new QueueSender.Context(this, outbox, () -> storeIsChecked, this), outbox);
    private final String upstream;
    boolean killed;

    Instance(String upstream) {
      this.upstream = upstream;
    }

    void reload(App... receivers) {
      queues.apply(
          Stream.of(receivers).collect(toMap(each -> each.receiver.name(), this::link)),
          Map.of(upstream, upstream, "mail", "mail"));
    }

    private ReceiverLink link(App to) {
      return new ReceiverLink(
          to.receiver,
          (request, then) -> to.post(request, outcome -> execute(() -> then.accept(outcome))));
    }

    @Override
    public long nanoTime() {
      return TimeUnit.MILLISECONDS.toNanos(time.now());
    }

    @Override
    public void execute(Runnable task) {
      schedule(0, task);
    }

    @Override
    public Timer schedule(long delayMillis, Runnable task) {
      time.after(
          delayMillis,
          () -> {
            if (!killed) {
              task.run();
            }
          });
      return () -> {
        throw new UnsupportedOperationException();
      };
    }

    @Override
    public void onServing(String receiver) {}

    @Override
    public void onTry(String receiver, PostResult result) {
      results.add(result);
    }

    @Override
    public void onGivenUp(String receiver) {
      givenUp.add(receiver);
    }
  }
}
