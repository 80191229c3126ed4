package io.oncegate.startup;

import static io.oncegate.startup.Machine.tokenIn;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Cli;
import io.oncegate.testing.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Starting on a store that lacks the records. */
class ChangedStoreTest extends Restarts {
  private static final String ELSEWHERE = "store: {path: elsewhere}\n";

  @Test
  void runFromAnotherFolderExitsWith2AndNamesTheStore() throws Exception {
    int port = machine.start(bank("")).proxyAddress().getPort();
    machine.pay("bank", "k");
    machine.close();

    Cli.inEnvironment(
            Map.of("STATE_DIRECTORY", machine.stateFolder().toString()),
            "run",
            "--upstream=bank=" + provider.url(),
            "--listen=127.0.0.1:" + port,
            "--admin-listen=0",
            "--data=" + folder.resolve("second/oncegate-data"))
        .assertExit(2, "go on using the embedded store in", "first/oncegate-data", "--accept ");

    assertAnswered(machine.start(bank("")).pay("bank", "k"), "replayed");
    assertSent(1);
  }

  @Test
  void aSwitchToRedisAndEachFlushNeedATokenOfTheirOwn() throws Exception {
    RedisServer redis = own(RedisServer.start());
    String yaml = on(redis) + bank("");
    machine.start(bank("")).pay("bank", "k");

    String toRedis = tokenIn(machine.refusal(yaml));
    assertAnswered(machine.start(yaml, toRedis).pay("bank", "a"), "stored");
    machine.close();
    redis.cli("FLUSHALL");
    String emptied = machine.refusal(yaml, toRedis);
    assertAnswered(machine.start(yaml, tokenIn(emptied)).pay("bank", "b"), "stored");
    machine.close();
    redis.cli("FLUSHALL");

    assertThat(emptied).contains("emptied or replaced");
    machine.refusal(yaml, toRedis, tokenIn(emptied));
    assertSent(3);
  }

  @Test
  void deletedFilesAreNoticedEvenWithANewName() throws Exception {
    machine.start(upstream("payments", "")).pay("payments", "k");
    machine.close();
    org.assertj.core.util.Files.delete(folder.resolve("first/oncegate-data").toFile());

    assertThat(machine.refusal(bank(""))).contains("keys of payments", "emptied or replaced");
  }

  @Test
  void aTokenDoesNotAcceptTheSameSwitchAgain() throws Exception {
    machine.start(bank("")).pay("bank", "a");
    String there = tokenIn(machine.refusal(ELSEWHERE + bank("")));
    machine.start(ELSEWHERE + bank(""), there).pay("bank", "b");
    machine.start(bank(""), tokenIn(machine.refusal(bank("")))).pay("bank", "c");

    assertThat(tokenIn(machine.refusal(ELSEWHERE + bank(""), there))).isNotEqualTo(there);
  }

  @Test
  void twoPortsOfOneMachineMayHaveTwoStores() throws Exception {
    Machine second =
        own(new Machine(folder.resolve("second"), machine.stateFolder(), provider.url()));
    machine.start(bank("")).pay("bank", "a");
    second.start(bank("")).pay("bank", "b");

    assertAnswered(machine.start(bank("")).pay("bank", "a"), "replayed");
    assertAnswered(second.start(bank("")).pay("bank", "b"), "replayed");
  }

  @Test
  void allowLossOnlyReportsAnotherStore() throws Exception {
    machine.start(bank("")).pay("bank", "k");

    machine.start("store: {path: elsewhere, allow_loss: true}\n" + bank(""));

    assertThat(logged).singleElement().asString().contains("first/oncegate-data");
    machine.refusal(ELSEWHERE + bank(""));
  }

  @Test
  void aLostStoreStartsSoThatItsLossCanBeAcceptedAndIsThenTheKnownOne() throws Exception {
    String pinned = "store: {path: elsewhere, id: pinned}\n" + bank("");
    machine.start(bank("")).pay("bank", "k");

    assertThat(machine.start(pinned).pay("bank", "k").status()).isEqualTo(503);
    machine.refusal("store: {path: third}\n" + bank(""));
    assertThat(machine.start(pinned).adminPost("/api/store/accept", Map.of()).status())
        .isEqualTo(200);
    assertAnswered(machine.pay("bank", "new"), "stored");

    assertAnswered(machine.start(ELSEWHERE + bank("")).pay("bank", "new"), "replayed");
    assertSent(2);
  }

  @Test
  void withNeitherAStateFolderNorAnIdOneLineSaysSo() throws Exception {
    Path file = Files.createFile(folder.resolve("not-a-folder"));
    Machine stateless = own(new Machine(folder.resolve("second"), file, provider.url()));

    assertAnswered(stateless.start(bank("")).pay("bank", "k"), "stored");
    assertThat(logged).singleElement().asString().contains("store.id is not set");
  }
}
