package io.oncegate.sandbox;

/** Ends a request before anything was done. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  Refusal(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  Reply reply() {
    return Reply.refusal(status, String.valueOf(getMessage()));
  }
}
