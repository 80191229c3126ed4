package io.oncegate.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.util.Arrays;

/** What a {@link FakeProvider} does with one request. Write a lambda for anything not here. */
@FunctionalInterface
public interface Script {
  void play(Turn turn) throws IOException, InterruptedException;

  /** The provider's side of one request, which it has read whole. */
  interface Turn {
    Message request();

    /** Does the provider's business, enters any effect in the ledger, and sends nothing. */
    FakeResponse act();

    void write(byte[] bytes) throws IOException;

    /** An orderly close, with close_notify on TLS. */
    void close() throws IOException;

    /** A TCP close with no close_notify. */
    void cut() throws IOException;

    void reset() throws IOException;
  }

  /** Acts and answers, as a healthy provider does. */
  static Script answer() {
    return turn -> turn.write(turn.act().withLength());
  }

  /** Sends this JSON response without acting. */
  static Script respond(int status, String body, String... headers) {
    return turn -> turn.write(FakeResponse.json(status, body, headers).withLength());
  }

  static Script actThenRespond(int status, String body, String... headers) {
    return actThen(respond(status, body, headers));
  }

  static Script actThen(Script rest) {
    return turn -> {
      turn.act();
      rest.play(turn);
    };
  }

  /** Acts at once and answers when the gate opens. */
  static Script actThenStall(Gate gate) {
    return turn -> {
      FakeResponse response = turn.act();
      gate.pass();
      turn.write(response.withLength());
    };
  }

  /** Does nothing until the gate opens. */
  static Script stallThen(Gate gate, Script rest) {
    return turn -> {
      gate.pass();
      rest.play(turn);
    };
  }

  static Script actThenClose() {
    return actThen(Turn::close);
  }

  static Script actThenReset() {
    return actThen(Turn::reset);
  }

  /** Closes without acting. */
  static Script drop() {
    return Turn::close;
  }

  /** Acts, sends all of the answer but its last byte, and closes. */
  static Script truncate() {
    return turn -> {
      byte[] whole = turn.act().withLength();
      turn.write(Arrays.copyOf(whole, whole.length - 1));
      turn.close();
    };
  }

  /** Acts and sends something that is not HTTP. */
  static Script garble() {
    return actThen(raw("220 mail ready\r\n\r\n"));
  }

  static Script chunked() {
    return turn -> turn.write(turn.act().chunked(5));
  }

  static Script closeDelimited() {
    return turn -> {
      turn.write(turn.act().closeDelimited());
      turn.close();
    };
  }

  /** Sends one byte for each character, without acting, and keeps the connection. */
  static Script raw(String bytes) {
    return turn -> turn.write(bytes.getBytes(ISO_8859_1));
  }
}
