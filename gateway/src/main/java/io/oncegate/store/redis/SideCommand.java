package io.oncegate.store.redis;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.AuditEntry;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.SideWrite;
import io.oncegate.store.codec.RecordCodec;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.store.redis.queue.EventHandle;
import io.oncegate.store.redis.queue.QueueName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A change to one key beside a record, as sides.lua describes it. */
record SideCommand(Bytes key, String action, long score, Bytes value) {
  /** The score that stands for the time of the write. */
  private static final long NOW = -1;

  private static final String REMOVE = "remove";
  private static final String DELETE = "delete";

  /** In the order that the script needs: the audit entry first, and removals last. */
  static List<SideCommand> of(ConditionalWrite write, int part, RecordCodec codec) {
    List<SideCommand> commands = new ArrayList<>();
    AuditEntry entry = write.audit();
    if (entry != null) {
      Bytes log = Bytes.wrap(Keys.audit(Keys.bucket(write.id())));
      commands.add(
          new SideCommand(log, "audit", entry.at(), Bytes.wrap(codec.audit().encode(entry))));
    }
    Bytes id = Bytes.wrap(write.id().toBytes());
    Bytes kept = Bytes.wrap(Keys.kept(write.id()));
    for (SideWrite side : write.sides()) {
      if (side instanceof SideWrite.Keep keep) {
        Bytes request = Bytes.wrap(codec.kept().encode(keep.request()));
        commands.add(new SideCommand(kept, "set", 0, request));
      } else if (side instanceof SideWrite.Discard) {
        commands.add(new SideCommand(kept, DELETE, 0, Bytes.EMPTY));
      } else if (side instanceof SideWrite.Schedule schedule) {
        commands.addAll(schedule(id, schedule, part, write.isClaim()));
      } else if (side instanceof SideWrite.Unschedule unschedule) {
        for (Bytes key : QueueName.agenda(unschedule.upstream()).keys(part)) {
          commands.add(new SideCommand(key, REMOVE, 0, id));
        }
      } else {
        commands.addAll(owe(((SideWrite.Owe) side).event(), part, codec));
      }
    }
    commands.sort(Comparator.comparing(SideCommand::removes));
    return commands;
  }

  /** The size of the only side write that can be large. */
  static int keptBytes(ConditionalWrite write) {
    for (SideWrite side : write.sides()) {
      if (side instanceof SideWrite.Keep keep) {
        return keep.request().request().body().size();
      }
    }
    return 0;
  }

  /**
   * Nothing is sent on a claim that no worker would look at. Any other write is worth more than its
   * entry, which the worker's sweep puts back.
   */
  private static List<SideCommand> schedule(
      Bytes id, SideWrite.Schedule schedule, int part, boolean isClaim) {
    String action = isClaim ? "add" : "offer";
    QueueName agenda = QueueName.agenda(schedule.upstream());
    long from = schedule.backlogFrom();
    return List.of(
        new SideCommand(agenda.dueKey(part), action, Math.max(0, schedule.dueAt()), id),
        new SideCommand(agenda.secondKey(part), from == 0 ? REMOVE : "note", from, id),
        listing(agenda, part));
  }

  private static List<SideCommand> owe(Event event, int part, RecordCodec codec) {
    QueueName outbox = QueueName.outbox(event.receiver());
    EventHandle handle = new EventHandle(event.at(), event.record().id(), event.id());
    return List.of(
        new SideCommand(outbox.dueKey(part), "add", NOW, handle.toBytes()),
        new SideCommand(
            outbox.secondKey(part), "add", 0, handle.followedBy(codec.events().encode(event))),
        listing(outbox, part));
  }

  private static SideCommand listing(QueueName queue, int part) {
    return new SideCommand(Bytes.wrap(Keys.queues(part)), "note", 0, queue.toBytes());
  }

  private boolean removes() {
    return action.equals(REMOVE) || action.equals(DELETE);
  }
}
