package io.oncegate.startup;

import io.oncegate.content.Digest;
import java.util.ArrayList;
import java.util.List;

/**
 * One reason to refuse a start.
 *
 * @param lines what happened, and the cures that keep the records
 * @param token what {@code --accept} takes for this one change
 * @param accept notes that it was accepted, once nothing else stands in the way
 */
record Objection(List<String> lines, String token, Runnable accept) {
  private static final int TOKEN_BYTES = 6;

  /** {@code facts} tell the change from every other, and from the same one at another time. */
  static String token(List<?> facts) {
    Digest digest = new Digest("accept");
    facts.forEach(fact -> digest.add(fact.toString()));
    return digest.finish(TOKEN_BYTES).toHex();
  }

  static String refusalOfStart(List<Objection> objections) {
    List<String> text =
        new ArrayList<>(List.of("The start is refused, because retries could be sent again."));
    for (Objection objection : objections) {
      text.add("");
      text.addAll(objection.lines());
      text.add(
          "Or, if no caller will retry an earlier key, start afresh with: --accept "
              + objection.token());
    }
    return String.join("\n", text);
  }
}
