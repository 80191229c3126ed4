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
    return status != 0
        && !refusesCredentials()
        && status != 409
        && status != 429
        && status < 500
        && !isUnknown();
  }

  boolean isUnknown() {
    return status == 504 || mark.equals("unknown");
  }

  /** Whether it says that the provider may or may not have acted. */
  public boolean leavesDoubt() {
    return status == 504 || status == 500 || body.contains("\"outcome_pending\"");
  }

  /**
   * Whether a caller may take it that the action was not done: any whole response but a success, a
   * doubt or {@code in_flight}. Its mark does not count, since few callers read that.
   */
  public boolean deniesAction() {
    return status >= 300 && status != 409 && !leavesDoubt();
  }

  public boolean refusesCredentials() {
    return status == 401 || status == 403;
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
