package io.oncegate.cli.check;

import static java.util.stream.Collectors.joining;

import io.oncegate.config.Config;
import io.oncegate.core.message.EventType;
import io.oncegate.core.policy.Subscription;
import io.oncegate.notify.Receiver;
import java.util.List;

/** Says who is told of which events. */
final class EventsReport {
  private EventsReport() {}

  static List<String> sentences(Config config) {
    return config.receivers().stream().map(receiver -> sentence(config, receiver)).toList();
  }

  private static String sentence(Config config, Receiver receiver) {
    Subscription wanted = receiver.subscription();
    return "Receiver %s at %s gets %s for %s."
        .formatted(
            receiver.name(),
            config.log().show(receiver.url()),
            wanted.types().stream().sorted().map(type -> name(type, wanted)).collect(joining(", ")),
            receiver.upstreams().isEmpty()
                ? "every upstream"
                : receiver.upstreams().stream().sorted().collect(joining(", ")));
  }

  private static String name(EventType type, Subscription wanted) {
    return type == EventType.UNKNOWN && wanted.afterMillis() > 0
        ? type.label() + " (after " + RouteReport.words(wanted.afterMillis()) + ")"
        : type.label();
  }
}
