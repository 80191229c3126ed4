package io.oncegate.loadtest.chaos.workload;

import io.oncegate.loadtest.chaos.provider.ProviderKind;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** A job as the queue hands it to a caller. */
record JobMessage(String account, PlannedAction action, CallerHabit habit) {
  void write(DataOutputStream out) throws IOException {
    out.writeUTF(account);
    out.writeUTF(action.provider().name());
    out.writeUTF(action.reference());
    out.writeUTF(action.body());
    out.writeUTF(habit.name());
    out.flush();
  }

  static JobMessage read(DataInputStream in) throws IOException {
    return new JobMessage(
        in.readUTF(),
        new PlannedAction(ProviderKind.valueOf(in.readUTF()), in.readUTF(), in.readUTF()),
        CallerHabit.valueOf(in.readUTF()));
  }
}
