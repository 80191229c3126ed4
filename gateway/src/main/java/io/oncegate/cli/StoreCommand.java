package io.oncegate.cli;

import io.oncegate.cli.records.AcceptLoss;
import io.oncegate.cli.records.ShowStore;
import picocli.CommandLine.Command;

/** Groups the commands that concern the store as a whole. */
@Command(
    name = "store",
    description = "Shows the store of a running gateway, or accepts a loss of records.",
    subcommands = {ShowStore.class, AcceptLoss.class},
    synopsisSubcommandLabel = "COMMAND")
final class StoreCommand {}
