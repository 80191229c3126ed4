package io.oncegate.proxy;

import io.netty.buffer.ByteBuf;
import io.oncegate.config.RouteMatch;
import io.oncegate.core.Events;
import io.oncegate.core.Identity;
import io.oncegate.core.Policy;
import io.oncegate.core.Problem;
import io.oncegate.core.Request;
import io.oncegate.core.Response;
import io.oncegate.identity.Identification;
import io.oncegate.upstream.ProviderLink;
import org.jspecify.annotations.Nullable;

/** A request that streams through untouched while a copy is judged. Nothing here can fail it. */
final class ObservedVisit implements Visit {
  private final Site site;
  private final RouteMatch match;
  private final Request head;
  private final Visit stream;
  private @Nullable RequestBody copy;
  private @Nullable Identity first;

  ObservedVisit(
      Site site,
      ProviderLink link,
      RouteMatch match,
      Request head,
      long length,
      Responder responder)
      throws Refusal {
    this.site = site;
    this.match = match;
    this.head = head;
    // Callers have timeouts of their own, which observing must not shorten.
    Policy.Timeouts set = match.route().policy().timeouts();
    this.stream =
        StreamedVisit.start(
            link,
            head,
            length,
            new Policy.Timeouts(set.connectMillis(), set.lateMillis(), set.lateMillis()),
            responder);
    responder.whenBegun(this::onOutcome);
    try {
      copy = new RequestBody(site.budget, match.route(), length);
    } catch (Refusal refusal) {
      giveUp(refusal);
    }
  }

  @Override
  public void onContent(ByteBuf content) {
    try {
      if (copy != null) {
        copy.add(content);
      }
    } catch (Refusal refusal) {
      giveUp(refusal);
    }
    stream.onContent(content);
  }

  @Override
  public void onReadComplete() {
    stream.onReadComplete();
  }

  @Override
  public boolean hasRoom() {
    return stream.hasRoom();
  }

  @Override
  public void onEnd() {
    stream.onEnd();
    if (copy != null) {
      report(judge(match.route().identity().identify(copy.complete(head), match.params())));
    }
    dropCopy();
  }

  @Override
  public void onAbandoned() {
    stream.onAbandoned();
    dropCopy();
  }

  private Events.Finding judge(Identification identification) {
    if (identification instanceof Identification.Keyed keyed) {
      Events.Finding finding = site.observer.see(keyed.identity(), match.route().policy());
      if (finding == Events.Finding.FIRST) {
        first = keyed.identity();
        site.keyWatch.see(match.route(), first, System.nanoTime());
      }
      return finding;
    }
    return switch (identification instanceof Identification.Refused refused
        ? refused.problem()
        : Problem.KEY_MISSING) {
      case KEY_MISSING -> Events.Finding.KEY_MISSING;
      case BODY_TOO_LARGE -> Events.Finding.TOO_LARGE;
      default -> Events.Finding.KEY_INVALID;
    };
  }

  private void onOutcome(@Nullable Response response) {
    if (first != null) {
      site.observer.onOutcome(first, match.route().policy(), response);
    }
  }

  private void giveUp(Refusal refusal) {
    if (refusal.failure().problem() == Problem.BODY_TOO_LARGE) {
      report(Events.Finding.TOO_LARGE);
    }
    dropCopy();
  }

  private void dropCopy() {
    if (copy != null) {
      copy.release();
      copy = null;
    }
  }

  private void report(Events.Finding finding) {
    site.events.onObserved(match.route().identity().upstream(), match.route().name(), finding);
  }
}
