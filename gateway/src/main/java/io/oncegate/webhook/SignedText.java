package io.oncegate.webhook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.oncegate.core.message.Bytes;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** What a sender signs, such as {@code v0:{timestamp}:{body}}, as literal text and placeholders. */
public record SignedText(List<String> parts) {
  public static final String ID = "{id}";
  public static final String TIMESTAMP = "{timestamp}";
  public static final String BODY = "{body}";

  private static final Pattern PART = Pattern.compile("\\{(?:id|timestamp|body)}|[^{}]+");

  /** Reports a fault as an IllegalArgumentException whose message is fit for the user. */
  public static SignedText parse(String text) {
    List<String> parts = PART.matcher(text).results().map(MatchResult::group).toList();
    if (!String.join("", parts).equals(text)) {
      throw new IllegalArgumentException(
          "the only placeholders are " + ID + ", " + TIMESTAMP + " and " + BODY);
    }
    if (!parts.contains(BODY)) {
      throw new IllegalArgumentException(
          "must hold " + BODY + ", or one signature would fit every event");
    }
    return new SignedText(parts);
  }

  /** The signed bytes in pieces, so that the body is not copied. */
  List<Bytes> fill(String id, String timestamp, Bytes body) {
    return parts.stream()
        .map(
            part ->
                switch (part) {
                  case ID -> Bytes.wrap(id.getBytes(ISO_8859_1));
                  case TIMESTAMP -> Bytes.utf8(timestamp);
                  case BODY -> body;
                  default -> Bytes.utf8(part);
                })
        .toList();
  }

  @Override
  public String toString() {
    return String.join("", parts);
  }
}
