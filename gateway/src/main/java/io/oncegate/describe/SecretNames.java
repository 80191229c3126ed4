package io.oncegate.describe;

import io.oncegate.content.Source;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Tells by its name whether a source holds a secret. The last word says what a value is, so {@code
 * access_token} is a secret, and {@code token_amount} and {@code authorization_id} are not.
 */
public final class SecretNames {
  private static final Pattern BETWEEN_WORDS =
      Pattern.compile("[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])");

  /** These patterns read a name as lower-case words, each after a space. */
  private static final Pattern ANYWHERE =
      Pattern.compile(
          "(password|passwd|passphrase|passcode|secret|credential|cookie|signature|hmac)s?\\b"
              + "| (pwd|jwt|bearer|otp|cvc2?|cvv2?)\\b"
              + "|(token| authorization| auth| pin| pan| sig| cryptogram"
              + "|(api|access|private|secret|subscription|signing|encryption|auth|app) ?key"
              + "|(card|cc) ?(number|num|no)|security ?code)( value| v?\\d+)?$");

  /** In a body these are as often the name of a thing, such as a checkout session. */
  private static final Pattern OUTSIDE_A_BODY = Pattern.compile("^ key$|session( ?id)?$");

  private SecretNames() {}

  public static boolean isSecret(Source source) {
    String words =
        " " + String.join(" ", BETWEEN_WORDS.split(source.name())).strip().toLowerCase(Locale.ROOT);
    return ANYWHERE.matcher(words).find()
        || (!source.isInBody() && OUTSIDE_A_BODY.matcher(words).find());
  }
}
