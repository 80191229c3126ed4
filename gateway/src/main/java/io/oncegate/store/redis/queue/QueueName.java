package io.oncegate.store.redis.queue;

import io.oncegate.core.message.Bytes;
import io.oncegate.store.redis.client.Keys;
import java.util.List;

/** One upstream's agenda or one receiver's outbox. Its keys are a permanent format. */
public record QueueName(QueueKind kind, String owner) {

  /** How the names of a queue's two sorted sets begin. queues.lua says what they hold. */
  public enum QueueKind {
    AGENDA("agenda:", "backlog:"),
    OUTBOX("outbox:", "events:");

    final String due;
    final String second;

    QueueKind(String due, String second) {
      this.due = due;
      this.second = second;
    }
  }

  public static QueueName agenda(String upstream) {
    return new QueueName(QueueKind.AGENDA, upstream);
  }

  public static QueueName outbox(String receiver) {
    return new QueueName(QueueKind.OUTBOX, receiver);
  }

  public Bytes dueKey(int part) {
    return Bytes.wrap(Keys.inPart(part, kind.due + owner));
  }

  public Bytes secondKey(int part) {
    return Bytes.wrap(Keys.inPart(part, kind.second + owner));
  }

  public List<Bytes> keys(int part) {
    return List.of(dueKey(part), secondKey(part));
  }

  /** Its member in a part's list of queues. */
  public Bytes toBytes() {
    return Bytes.utf8(kind.due + owner);
  }
}
