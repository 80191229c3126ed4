package io.oncegate.loadtest.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.settings.StoreTopology;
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
    assertThat(SystemFault.schedule(7, 30, StoreTopology.CLUSTER))
        .isEqualTo(SystemFault.schedule(7, 30, StoreTopology.CLUSTER))
        .isNotEqualTo(SystemFault.schedule(8, 30, StoreTopology.CLUSTER));
  }

  @Test
  void everyKindOfFaultOccursBeforeAnyRepeats() {
    assertThat(SystemFault.schedule(3, SystemFault.values().length, StoreTopology.SENTINEL))
        .extracting(SystemFault.Planned::fault)
        .containsExactlyInAnyOrder(SystemFault.values());
  }

  @Test
  void aTopologyGetsOnlyTheFaultsThatItCanHave() {
    assertThat(SystemFault.schedule(3, 40, StoreTopology.EMBEDDED))
        .noneMatch(planned -> planned.fault().component() == SystemFault.Component.STORE);
    assertThat(SystemFault.schedule(3, 40, StoreTopology.STANDALONE))
        .extracting(SystemFault.Planned::fault)
        .doesNotContain(SystemFault.FAILOVER, SystemFault.STALE_FAILOVER);
  }
}
