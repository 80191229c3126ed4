package io.oncegate.identity;

import io.oncegate.content.RequestView;
import io.oncegate.content.Source;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.Binding;
import io.oncegate.core.record.Identity;
import io.oncegate.core.record.RecordKey;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request whose key is known. */
final class KeyedRequest implements Identity {
  private final RequestView view;
  private final KeyRules rules;
  private final @Nullable String forwarded;
  private final RecordKey recordKey;
  private final Bytes fingerprint;
  private final Credentials credentials;
  private final @Nullable String firstProviderKey;
  private final Request firstOutbound;

  /** Splices the key in now: a request that has no room for it must be refused before any claim. */
  KeyedRequest(
      RequestView view,
      KeyRules rules,
      @Nullable String forwarded,
      RecordKey recordKey,
      Bytes fingerprint,
      Credentials credentials) {
    this.view = view;
    this.rules = rules;
    this.forwarded = forwarded;
    this.recordKey = recordKey;
    this.fingerprint = fingerprint;
    this.credentials = credentials;
    this.firstProviderKey = derive(0);
    this.firstOutbound = carrying(firstProviderKey);
  }

  @Override
  public RecordKey recordKey() {
    return recordKey;
  }

  @Override
  public Binding binding() {
    return Binding.ofFormat1(fingerprint, credentials.hash());
  }

  @Override
  public boolean hasFingerprintOf(Binding recorded) {
    return fingerprint.equals(recorded.fingerprint());
  }

  @Override
  public Bytes settings() {
    return Bytes.EMPTY;
  }

  @Override
  public boolean hasCredentialsOf(Binding recorded) {
    return credentials.matches(recorded.credentials());
  }

  @Override
  public boolean allowsCorrection() {
    return forwarded == null;
  }

  @Override
  public @Nullable String providerKey(int generation) {
    return generation == 0 ? firstProviderKey : derive(generation);
  }

  @Override
  public Request outbound(@Nullable String providerKey) {
    return Objects.equals(providerKey, firstProviderKey) ? firstOutbound : carrying(providerKey);
  }

  private @Nullable String derive(int generation) {
    if (rules.send() == null || forwarded != null) {
      return forwarded;
    }
    // A plain key stays as it is in every generation: a lookup may search for it.
    return rules.format() == KeyRules.Format.PLAIN
        ? recordKey.key()
        : RecordIds.providerKey(recordKey.id(), generation);
  }

  private Request carrying(@Nullable String providerKey) {
    Source place = rules.send();
    if (place == null
        || providerKey == null
        || (providerKey.equals(forwarded) && providerKey.equals(view.read(place)))) {
      return view.request();
    }
    return view.with(place, providerKey);
  }
}
