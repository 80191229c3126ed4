package io.oncegate.store;

import org.jspecify.annotations.Nullable;

/** The store cannot be opened as configured. The message says what to change. */
public final class StoreException extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean refusal;

  public StoreException(String message, @Nullable Throwable cause) {
    this(message, cause, false);
  }

  private StoreException(String message, @Nullable Throwable cause, boolean refusal) {
    super(message, cause);
    this.refusal = refusal;
  }

  /** The store works, but to start on it could send a retry again. */
  public static StoreException refusal(String message) {
    return new StoreException(message, null, true);
  }

  public boolean isRefusal() {
    return refusal;
  }
}
