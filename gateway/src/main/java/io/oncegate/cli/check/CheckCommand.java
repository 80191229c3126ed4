package io.oncegate.cli.check;

import io.oncegate.app.Backends;
import io.oncegate.app.Invocation;
import io.oncegate.config.Config;
import io.oncegate.config.Upstream;
import io.oncegate.config.diff.Change;
import io.oncegate.config.diff.IdentityChanges;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.http.TlsContexts;
import io.oncegate.notify.Receiver;
import io.oncegate.openapi.SpecException;
import io.oncegate.openapi.Specification;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Validates a configuration and says what it guarantees. */
@Command(
    name = "check",
    description =
        "Validates a configuration, then says what each route does and does not guarantee.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:the file is valid",
      "1:--against or --live found a fault",
      "2:a file or an argument is invalid"
    })
public final class CheckCommand implements Callable<Integer> {
  private static final int FAILED = 1;
  private static final int INVALID = 2;

  @SuppressWarnings("NullAway.Init")
  @Spec
  CommandSpec spec;

  @SuppressWarnings("NullAway.Init")
  @Option(
      names = {"-c", "--config"},
      required = true,
      paramLabel = "FILE",
      description = "The configuration.")
  Path file;

  @Option(
      names = "--live",
      description = "Also asks Redis what it would keep through a crash. Writes nothing.")
  boolean live;

  @Option(
      names = "--against",
      paramLabel = "OLD",
      description = "Fails if changing from this earlier version of FILE would lose existing keys.")
  @Nullable Path earlier;

  @Option(
      names = "--openapi",
      paramLabel = "SPEC",
      description =
          "Lists each writing operation of a provider's OpenAPI 3 file, JSON or YAML, with what FILE does about it.")
  @Nullable Path openApi;

  @Option(
      names = "--upstream",
      paramLabel = "NAME",
      description =
          "The upstream that SPEC describes. Default: the only one, or those at a host that SPEC names.")
  @Nullable String upstreamName;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  @Override
  public Integer call() {
    if (upstreamName != null && openApi == null) {
      throw new ParameterException(spec.commandLine(), "--upstream needs --openapi.");
    }
    Map<String, String> environment = Invocation.of(spec).environment();
    Config config;
    List<Change> changes;
    try {
      config = Backends.configLoader().load(file, environment);
      if (config.admin().tls() != null) {
        TlsContexts.server("admin.tls", config.admin().tls());
      }
      if (config.tls() != null) {
        TlsContexts.server("tls", config.tls());
      }
      for (Receiver receiver : config.receivers()) {
        TlsContexts.client(receiver);
      }
      changes =
          earlier == null
              ? List.of()
              : IdentityChanges.between(
                  Backends.configLoader().loadInPlaceOf(earlier, file, environment), config);
    } catch (ConfigException | IOException e) {
      spec.commandLine().getErr().println(e.getMessage());
      return INVALID;
    }
    ReportPrinter printer = new ReportPrinter(spec.commandLine().getOut());
    List<String> warnings = new ArrayList<>(config.warnings());
    if (openApi == null) {
      config.upstreams().forEach(upstream -> new UpstreamReport(config, upstream).print(printer));
      printer.section("Events", EventsReport.sentences(config));
      printer.section("Store", describe(config.store()));
    } else {
      try {
        Specification specification = Specification.read(openApi);
        for (Upstream upstream : described(config, specification)) {
          new OperationsReport(upstream, specification).print(config, printer);
        }
        warnings.addAll(specification.warnings());
      } catch (SpecException e) {
        new ReportPrinter(spec.commandLine().getErr()).line(String.valueOf(e.getMessage()));
        return INVALID;
      }
    }
    String storeFault = null;
    try {
      if (openApi == null || live) {
        printer.section("Durability", config.store().durability(live));
      }
    } catch (StoreException e) {
      storeFault = String.valueOf(e.getMessage());
    }
    if (openApi == null) {
      printer.section(
          "Stopping",
          List.of(
              "The drain after SIGTERM takes up to %d seconds. A kill before its end can leave unknown records."
                  .formatted(config.drainLimit().plusMillis(999).toSeconds())));
    }
    changes.stream()
        .filter(change -> !change.isUnsafe())
        .map(Change::warning)
        .forEach(warnings::add);
    printer.section("Warnings", warnings);
    return verdict(
        printer, warnings.size(), changes.stream().filter(Change::isUnsafe).toList(), storeFault);
  }

  private List<Upstream> described(Config config, Specification specification) {
    List<Upstream> all = config.upstreams();
    List<Upstream> chosen =
        all.stream()
            .filter(
                upstream ->
                    upstreamName != null
                        ? upstream.name().equals(upstreamName)
                        : all.size() == 1 || specification.namesHostOf(upstream.url()))
            .toList();
    if (chosen.isEmpty()) {
      throw new ParameterException(
          spec.commandLine(),
          (upstreamName == null
                  ? "No upstream is at a host that the specification names"
                  : file + " has no upstream " + upstreamName)
              + "; give --upstream with one of: "
              + String.join(", ", all.stream().map(Upstream::name).toList()));
    }
    return chosen;
  }

  private static List<String> describe(StoreSettings store) {
    List<String> sentences = new ArrayList<>();
    sentences.add("Records are kept in " + store.describe() + ".");
    sentences.addAll(store.guarantees());
    if (!store.isShared()) {
      sentences.add("It serves one instance only.");
    }
    sentences.add(
        "Stored answers are "
            + (store.encryptionKeys().isEmpty() ? "not encrypted." : "encrypted."));
    return sentences;
  }

  /** Comes last, where a terminal or a build log shows it. */
  private int verdict(
      ReportPrinter printer, int warnings, List<Change> changes, @Nullable String storeFault) {
    printer.line(
        file
            + " is valid"
            + (warnings == 0
                ? "."
                : ", with " + warnings + (warnings == 1 ? " warning." : " warnings.")));
    if (earlier != null && changes.isEmpty()) {
      printer.line(
          "Keys recorded under " + earlier + " keep their records and their provider keys.");
    }
    ReportPrinter errors = new ReportPrinter(spec.commandLine().getErr());
    errors.section(
        "It is not safe for keys recorded under " + earlier + ":",
        Stream.concat(changes.stream().map(Change::sentence), Change.cureLines(changes).stream())
            .toList());
    if (storeFault != null) {
      errors.section("The gateway could not use its store now:", List.of(storeFault));
    }
    return changes.isEmpty() && storeFault == null ? 0 : FAILED;
  }
}
