package io.oncegate.identity;

import io.oncegate.content.RequestView;
import io.oncegate.content.Source;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.Binding;
import io.oncegate.core.record.Identity;
import io.oncegate.core.record.RecordKey;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request whose key is known. */
final class KeyedRequest implements Identity {
  private final RequestView view;
  private final IdentityRules rules;
  private final KeyRules.Key key;
  private final boolean current;
  private final RecordKey recordKey;
  private final Bytes contentFingerprint;
  private final Bytes fingerprint;
  private final Credentials credentials;
  private final @Nullable String firstProviderKey;
  private final @Nullable Request firstOutbound;
  private @Nullable Binding binding;

  /**
   * Splices the key in now: a request that has no room for it must be refused before any claim.
   *
   * @param current whether the rules are the route's own, rather than former ones
   */
  KeyedRequest(
      RequestView view,
      CallerProof proof,
      IdentityRules rules,
      boolean current,
      KeyRules.Key key,
      Bytes contentFingerprint) {
    this.view = view;
    this.rules = rules;
    this.current = current;
    this.key = key;
    this.recordKey = rules.recordKey(view, key.text());
    this.contentFingerprint = contentFingerprint;
    this.fingerprint = rules.fingerprint().withOperation(contentFingerprint, view);
    this.credentials =
        new Credentials(rules.credentials(), view.request().headers(), proof, recordKey.id());
    this.firstProviderKey = derive(0);
    Request outbound = carrying(firstProviderKey);
    // It may hold a copy of the body, and the memory budget allows for one.
    this.firstOutbound = current ? outbound : null;
  }

  @Override
  public RecordKey recordKey() {
    return recordKey;
  }

  @Override
  public Binding binding() {
    if (binding == null) {
      binding =
          rules.version() == Binding.Rules.FORMAT_1
              ? credentials.bindAsFormat1(contentFingerprint)
              : credentials.bind(fingerprint, rules.url().hash(), keyPlace());
    }
    return binding;
  }

  @Override
  public Bytes url() {
    return rules.url().hash();
  }

  @Override
  public boolean hasFingerprintOf(Binding recorded) {
    return recorded
        .fingerprint()
        .equals(recorded.rules() == Binding.Rules.FORMAT_1 ? contentFingerprint : fingerprint);
  }

  @Override
  public Bytes settings() {
    return rules.settingsHash(key);
  }

  @Override
  public boolean hasCredentialsOf(Binding recorded) {
    // A former match: false made no record with a hash, and must not open those made since.
    return credentials.matches(recorded, /* mayWaive= */ current);
  }

  @Override
  public boolean allowsCorrection() {
    return key.forwarded() == null;
  }

  @Override
  public @Nullable String providerKey(int generation) {
    return generation == 0 ? firstProviderKey : derive(generation);
  }

  @Override
  public Request outbound(@Nullable String providerKey) {
    return firstOutbound != null && Objects.equals(providerKey, firstProviderKey)
        ? firstOutbound
        : carrying(providerKey);
  }

  private Bytes keyPlace() {
    Source place = rules.key().send();
    if (place == null) {
      return Bytes.EMPTY;
    }
    String text =
        place.scheme() == Source.Scheme.HEADER
            ? place.toString().toLowerCase(Locale.ROOT)
            : place.toString();
    return Bytes.wrap(ByteBuffer.allocate(Integer.BYTES).putInt(text.hashCode()).array());
  }

  private @Nullable String derive(int generation) {
    if (rules.key().send() == null || key.forwarded() != null) {
      return key.forwarded();
    }
    // A plain key stays as it is in every generation: a lookup may search for it.
    return rules.key().format() == KeyRules.Format.PLAIN
        ? recordKey.key()
        : RecordIds.providerKey(recordKey.id(), generation);
  }

  private Request carrying(@Nullable String providerKey) {
    Source place = rules.key().send();
    if (place == null
        || providerKey == null
        || (providerKey.equals(key.forwarded()) && providerKey.equals(view.read(place)))) {
      return view.request();
    }
    return view.with(place, providerKey);
  }
}
