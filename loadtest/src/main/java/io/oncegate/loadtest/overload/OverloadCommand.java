package io.oncegate.loadtest.overload;

import io.oncegate.loadtest.support.Checkout;
import io.oncegate.loadtest.support.Commands;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code loadtest/overload}. */
@Command(
    name = "loadtest/overload",
    description =
        "Starts a gateway, Redis and a provider on loopback, and checks the gateway under strain.",
    footer = "%nExits with 1 if a check failed, and 2 if it could not run.")
public final class OverloadCommand {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private OverloadCommand() {}

  public static void main(String[] args) {
    System.exit(commandLine(Checkout.ofLaunch()).execute(args));
  }

  static CommandLine commandLine(Checkout checkout) {
    return Commands.of(new OverloadCommand())
        .addSubcommand(new BacklogDrain(checkout))
        .addSubcommand(new Flood(checkout))
        .addSubcommand(new Pressure(checkout))
        .addSubcommand(new Reconciliation(checkout))
        .addSubcommand(new Soak(checkout));
  }
}
