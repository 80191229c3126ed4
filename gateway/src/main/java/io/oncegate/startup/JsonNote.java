package io.oncegate.startup;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Note;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.StoreReply;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A note that holds a JSON object, as it was read and is being edited. Edits are made in place, so
 * a write keeps what a later release has added.
 */
final class JsonNote {
  private final RecordId id;
  private final long revision;
  private final long readAt;
  private final ObjectNode json;
  private String stored;
  private @Nullable String fault;

  private JsonNote(
      RecordId id, long revision, long readAt, ObjectNode json, @Nullable String fault) {
    this.id = id;
    this.revision = revision;
    this.readAt = readAt;
    this.json = json;
    this.stored = json.toString();
    this.fault = fault;
  }

  /** {@code validator} throws if it cannot make sense of the content. */
  static JsonNote of(RecordId id, StoreReply reply, Consumer<ObjectNode> validator) {
    if (reply instanceof StoreReply.Unreadable unreadable) {
      return new JsonNote(
          id, unreadable.revision(), unreadable.now(), SettingsJson.object(), unreadable.cause());
    }
    StoreReply.Found found = (StoreReply.Found) reply;
    long revision = ConditionalWrite.revisionOf(found.stored());
    if (!(found.stored() instanceof Note note)) {
      return new JsonNote(id, revision, found.now(), SettingsJson.object(), null);
    }
    try {
      ObjectNode json = JsonMapper.shared().readTree(note.value().array()).asObject();
      validator.accept(json);
      return new JsonNote(id, revision, found.now(), json, null);
    } catch (JacksonException | IllegalArgumentException e) {
      return new JsonNote(
          id,
          revision,
          found.now(),
          SettingsJson.object(),
          "They are in a form that this version of Oncegate does not know. Upgrade this instance.");
    }
  }

  /** Empty if the note is absent or cannot be read. */
  ObjectNode json() {
    return json;
  }

  long revision() {
    return revision;
  }

  /** The store's time. */
  long readAt() {
    return readAt;
  }

  /** Why it cannot be read, and the remedy; null if it can. */
  @Nullable String fault() {
    return fault;
  }

  /** Has it written even if nothing changes, and even over what could not be read. */
  void rewrite() {
    fault = null;
    stored = "";
  }

  boolean needsWriting() {
    return fault == null && !json.toString().equals(stored);
  }

  ConditionalWrite write(long nextRevision, long lifeMillis) {
    Note next = new Note(id, nextRevision, Bytes.utf8(json.toString()), readAt + lifeMillis);
    return new ConditionalWrite(id, revision, next, ConditionalWrite.ANY_TIME);
  }
}
