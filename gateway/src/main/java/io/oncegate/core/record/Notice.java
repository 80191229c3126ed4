package io.oncegate.core.record;

/**
 * What the application has been told of a record.
 *
 * @param announcedAt when {@code record.unknown} was last owed, or 0; 0 again once the record
 *     closes
 * @param lastEventAt the timestamp of its latest event, which the next one exceeds
 */
public record Notice(long announcedAt, long lastEventAt) {
  public static final Notice NONE = new Notice(0, 0);
}
