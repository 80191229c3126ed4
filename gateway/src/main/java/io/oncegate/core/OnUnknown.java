package io.oncegate.core;

/** What a request does when it meets an unknown outcome. */
public enum OnUnknown {
  HOLD,
  RESEND,
  LOOKUP,
  RETRY
}
