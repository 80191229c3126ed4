package io.oncegate.core.record;

import io.oncegate.core.message.Bytes;

/**
 * Something besides records that instances must share, kept until {@code dueAt}. It is encrypted as
 * a record is. Its id is a hash that starts with another word than a record's, so the two never
 * meet.
 */
public record Note(RecordId id, long revision, Bytes value, long dueAt) implements Stored {}
