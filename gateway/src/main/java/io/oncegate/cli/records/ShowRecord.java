package io.oncegate.cli.records;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code oncegate records show}. */
@Command(name = "show", description = "Shows one record, with its response and its history.")
final class ShowRecord extends Subcommand {
  @Mixin private final RecordChoice record = new RecordChoice();

  @Override
  void run(AdminClient admin) {
    printRecord(admin.get(record.path(admin), JSON.createObjectNode()));
  }
}
