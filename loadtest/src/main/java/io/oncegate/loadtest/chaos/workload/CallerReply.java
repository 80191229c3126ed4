package io.oncegate.loadtest.chaos.workload;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Set;

/**
 * The reply that a caller got for one try.
 *
 * @param status 0 if there was no whole response
 * @param mark the Idempotency-Status header
 */
public record CallerReply(int status, String mark, String requestId, String body) {
  private static final Set<String> RECORDED = Set.of("stored", "replayed", "recovered");

  static CallerReply none(String cause) {
    return new CallerReply(0, "", "", cause);
  }

  /** Whether a caller stops retrying. A wrongful 422 is final too, and fails the comparison. */
  boolean isFinal() {
    return status != 0 && status != 409 && status != 429 && status < 500 && !isUnknown();
  }

  boolean isUnknown() {
    return status == 504 || mark.equals("unknown");
  }

  /** Whether the gateway has promised this answer to every retry. */
  public boolean isRecorded() {
    return RECORDED.contains(mark);
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(status);
    out.writeUTF(mark);
    out.writeUTF(requestId);
    out.writeUTF(body);
    out.flush();
  }

  static CallerReply read(DataInputStream in) throws IOException {
    return new CallerReply(in.readInt(), in.readUTF(), in.readUTF(), in.readUTF());
  }
}
