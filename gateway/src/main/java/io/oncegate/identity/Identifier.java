package io.oncegate.identity;

import io.oncegate.content.RequestView;
import io.oncegate.content.Source;
import io.oncegate.content.Template;
import io.oncegate.content.UnreadableContentException;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Problem;
import io.oncegate.core.record.Binding;
import io.oncegate.core.record.Identity;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The identification of one request under its route's rules, and under each former one. */
final class Identifier {
  private final IdentityRules route;
  private final RequestView view;
  private final CallerProof proof;
  private @Nullable Bytes ownContent;

  Identifier(IdentityRules route, RequestView view, CallerProof proof) {
    this.route = route;
    this.view = view;
    this.proof = proof;
  }

  Identification identify() {
    KeyRules.Key found;
    try {
      found = route.key().find(view);
    } catch (UnreadableContentException e) {
      return refusal(e, Problem.KEY_INVALID);
    }
    try {
      KeyRules.Key key = found == null ? keyOfFingerprint(route) : found;
      if (key != null) {
        return keyed(key, view, null);
      }
      // A retry may still come in the form that only former settings read.
      List<Identity> former = underFormerRules(view, new KeyedRequest.Shared(route, null, proof));
      return former.isEmpty() ? keyless() : new Identification.Keyed(former, null);
    } catch (UnreadableContentException e) {
      return refusal(e, Problem.BAD_REQUEST);
    }
  }

  private Identification keyless() {
    return switch (route.key().missing()) {
      case PASS -> new Identification.Keyless();
      case REJECT ->
          new Identification.Refused(
              Problem.KEY_MISSING,
              "It is read from "
                  + route.key().from().stream()
                      .map(Template::toString)
                      .collect(Collectors.joining(" or "))
                  + ".");
      case GENERATE -> {
        // A retry will bring the key, perhaps to an instance with the former settings.
        KeyRules.Key minted = route.key().mint();
        yield keyed(minted, view.withHeader(Source.IDEMPOTENCY_KEY, minted.text()), minted.text());
      }
    };
  }

  private Identification keyed(
      KeyRules.Key key, RequestView asRetried, @Nullable String generated) {
    KeyedRequest.Shared shared = new KeyedRequest.Shared(route, key.text(), proof);
    Identity own = new KeyedRequest(view, shared, route, key, content(route));
    return new Identification.Keyed(
        route.formerly().isEmpty()
            ? List.of(own)
            : Stream.concat(Stream.of(own), underFormerRules(asRetried, shared).stream()).toList(),
        generated);
  }

  private List<Identity> underFormerRules(RequestView request, KeyedRequest.Shared shared) {
    List<Identity> identities = new ArrayList<>(route.formerly().size());
    for (IdentityRules former : route.formerly()) {
      try {
        KeyRules.Key found = former.key().find(request);
        KeyRules.Key key = found == null ? keyOfFingerprint(former) : found;
        if (key != null) {
          identities.add(new KeyedRequest(request, shared, former, key, content(former)));
        }
      } catch (UnreadableContentException refused) {
        // Those settings refuse the request, so it has no record under them.
      }
    }
    return identities;
  }

  private KeyRules.@Nullable Key keyOfFingerprint(IdentityRules rules) {
    if (!rules.key().fromFingerprint()) {
      return null;
    }
    Bytes content = content(rules);
    Bytes print =
        rules.version() == Binding.Rules.FORMAT_1
            ? content
            : rules.fingerprint().withOperation(content, view);
    return new KeyRules.Key(print.toHex(), null);
  }

  /** A body is hashed once, unless former settings read it differently. */
  private Bytes content(IdentityRules rules) {
    if (!rules.fingerprint().readsContentLike(route.fingerprint())) {
      return rules.fingerprint().of(view);
    }
    if (ownContent == null) {
      ownContent = route.fingerprint().of(view);
    }
    return ownContent;
  }

  private static Identification refusal(UnreadableContentException cause, Problem unlessOverLimit) {
    return new Identification.Refused(
        cause.isOverLimit() ? Problem.BODY_TOO_LARGE : unlessOverLimit,
        String.valueOf(cause.getMessage()));
  }
}
