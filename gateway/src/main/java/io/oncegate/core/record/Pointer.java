package io.oncegate.core.record;

import io.oncegate.core.message.Bytes;

/**
 * Stands at an id that a request has under other settings than those of its record, so that an
 * instance with those settings does not take the key for new. It is never deleted; it only expires.
 *
 * @param target the record's id. A pointer that names its own id only reserves that id for the
 *     record.
 * @param settings see {@link Identity#settings}; those under which {@code target} was derived
 * @param unknownFields what a later release wrote
 */
public record Pointer(
    RecordId id, long revision, RecordId target, Bytes settings, long dueAt, Bytes unknownFields)
    implements Stored {
  public Pointer withRevision(long next) {
    return new Pointer(id, next, target, settings, dueAt, unknownFields);
  }

  public boolean isReservation() {
    return target.equals(id);
  }
}
