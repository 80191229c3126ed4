package io.oncegate.loadtest.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.settings.StoreTopology;
import io.oncegate.loadtest.chaos.workload.CallerHabit;
import io.oncegate.loadtest.chaos.workload.PlannedAction;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final List<ProviderKind> PROVIDERS = List.of(ProviderKind.values());

  @Test
  void theSeedChoosesTheActionsAndTheFaults() {
    assertThat(PlannedAction.generate(7, 50, PROVIDERS))
        .isEqualTo(PlannedAction.generate(7, 50, PROVIDERS))
        .isNotEqualTo(PlannedAction.generate(8, 50, PROVIDERS));
    assertThat(SystemFault.schedule(7, 30, StoreTopology.CLUSTER, true))
        .isEqualTo(SystemFault.schedule(7, 30, StoreTopology.CLUSTER, true))
        .isNotEqualTo(SystemFault.schedule(8, 30, StoreTopology.CLUSTER, true));
  }

  @Test
  void everyKindOfFaultOccursBeforeAnyRepeats() {
    assertThat(SystemFault.schedule(3, SystemFault.values().length, StoreTopology.SENTINEL, true))
        .extracting(SystemFault.Planned::fault)
        .containsExactlyInAnyOrder(SystemFault.values());
  }

  @Test
  void aTopologyGetsOnlyTheFaultsThatItCanHave() {
    assertThat(SystemFault.schedule(3, 40, StoreTopology.EMBEDDED, true))
        .noneMatch(planned -> planned.fault().component() == SystemFault.Component.STORE);
    assertThat(SystemFault.schedule(3, 40, StoreTopology.STANDALONE, true))
        .extracting(SystemFault.Planned::fault)
        .doesNotContain(SystemFault.FAILOVER, SystemFault.STALE_FAILOVER);
  }

  @Test
  void theProvidersAndTheReceiverHaveOutagesOnlyWhereCallersGiveUp() {
    assertThat(SystemFault.schedule(3, 40, StoreTopology.CLUSTER, false))
        .extracting(planned -> planned.fault().component())
        .doesNotContain(SystemFault.Component.PROVIDER, SystemFault.Component.RECEIVER);
  }

  @Test
  void theShareOfCallersThatGiveUpIsTheOneAskedFor() {
    List<PlannedAction> actions = PlannedAction.generate(7, 1000, PROVIDERS);

    assertThat(actions).allMatch(action -> CallerHabit.draw(action, 0) == CallerHabit.RETRIES);
    assertThat(actions)
        .extracting(action -> CallerHabit.draw(action, 100))
        .containsOnly(CallerHabit.GIVES_UP, CallerHabit.HANGS_UP);
    assertThat(actions)
        .filteredOn(action -> CallerHabit.draw(action, 30) != CallerHabit.RETRIES)
        .hasSizeBetween(250, 350);
  }
}
