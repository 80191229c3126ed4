package io.oncegate.startup;

/** The store did not answer, or others kept changing a note. A later try may succeed. */
final class StoreNotReadyException extends RuntimeException {
  private static final long serialVersionUID = 1;

  StoreNotReadyException(String message) {
    super(message);
  }
}
