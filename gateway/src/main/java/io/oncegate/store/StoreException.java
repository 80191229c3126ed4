package io.oncegate.store;

import org.jspecify.annotations.Nullable;

/** The store cannot be opened as configured. The message says what to change. */
public final class StoreException extends Exception {
  private static final long serialVersionUID = 1;

  public StoreException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
