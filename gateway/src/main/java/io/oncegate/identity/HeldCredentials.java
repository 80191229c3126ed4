package io.oncegate.identity;

import io.oncegate.content.Digest;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.RecordId;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An upstream's {@code auth}, as records are bound to it. Its hashes are stored, so they never
 * change.
 *
 * @param account what chooses the provider's account, in order of name
 * @param headers those that a caller would send if it had these credentials itself
 * @param tokenRequest the request by which such a caller would draw its tokens through the gateway
 */
public record HeldCredentials(
    List<Headers.Field> account, Headers headers, @Nullable Request tokenRequest) {
  private static final int BYTES = 8;

  /** Enough to notice a change, and too few to confirm a guess at a credential. */
  private static final int MARK_BYTES = 2;

  public static HeldCredentials ofHeaders(Headers headers) {
    return new HeldCredentials(
        headers.fields().stream()
            .map(field -> new Headers.Field(field.name().toLowerCase(Locale.ROOT), field.value()))
            .sorted(Comparator.comparing(Headers.Field::name))
            .toList(),
        headers,
        null);
  }

  /** An OAuth client's tokens change, so its id stands for them. */
  public static HeldCredentials ofClient(String id, @Nullable Request tokenRequest) {
    return new HeldCredentials(
        List.of(new Headers.Field(":client_id", id)),
        Headers.of("Authorization", "client " + id),
        tokenRequest);
  }

  /** Short hashes for the notes on settings: of the account, then of each that counts as it. */
  public List<String> marks(CredentialRules rules) {
    return rules.variantsOf(account).stream()
        .map(variant -> hash(new Digest("auth"), variant, MARK_BYTES).toHex())
        .toList();
  }

  /** What a record holds in place of its URL's hash. */
  Bytes bind(ProviderUrl url, RecordId salt) {
    return bind(url, salt, account);
  }

  /** Whether a record was made at that URL with these credentials, or with equivalent ones. */
  boolean made(Bytes recorded, ProviderUrl url, RecordId salt, CredentialRules rules) {
    return rules.variantsOf(account).stream()
        .anyMatch(variant -> bind(url, salt, variant).equals(recorded));
  }

  private static Bytes bind(ProviderUrl url, RecordId salt, List<Headers.Field> account) {
    return hash(new Digest("url-auth").add(salt.toBytes()).add(url.hash().array()), account, BYTES);
  }

  private static Bytes hash(Digest digest, List<Headers.Field> fields, int bytes) {
    fields.forEach(field -> digest.add(field.name()).add(field.value()));
    return digest.finish(bytes);
  }
}
