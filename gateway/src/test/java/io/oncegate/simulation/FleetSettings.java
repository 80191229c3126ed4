package io.oncegate.simulation;

import io.oncegate.core.SampleRequest;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.Binding;
import io.oncegate.core.record.Generation;
import io.oncegate.core.record.Identity;
import io.oncegate.core.record.RecordKey;
import io.oncegate.identity.RecordIds;
import java.util.List;
import java.util.stream.Stream;

/**
 * The identity settings of one simulated instance.
 *
 * @param scoped whether each tenant has its own keys
 */
record FleetSettings(String name, boolean scoped, List<FleetSettings> formerly) {
  FleetSettings formerly(FleetSettings... earlier) {
    return new FleetSettings(name, scoped, List.of(earlier));
  }

  List<Identity> identify(String tenant, String key) {
    return Stream.concat(Stream.of(this), formerly.stream())
        .<Identity>map(settings -> new TenantRequest(settings, tenant, key))
        .toList();
  }

  /** The action's name in the provider's ledger. */
  static String action(String tenant, String key) {
    return tenant + "/" + key;
  }

  private record TenantRequest(FleetSettings under, String tenant, String key) implements Identity {
    private SampleRequest sample() {
      return new SampleRequest(action(tenant, key), "pay", tenant, true);
    }

    @Override
    public RecordKey recordKey() {
      List<String> scope = under.scoped() ? List.of(tenant) : List.of();
      return new RecordKey(
          RecordIds.of(under.name(), scope, key), under.name(), scope, action(tenant, key));
    }

    @Override
    public Binding binding() {
      return sample().binding();
    }

    @Override
    public boolean hasUrlOf(Binding recorded) {
      return true;
    }

    @Override
    public boolean hasCurrentKey() {
      return true;
    }

    @Override
    public boolean hasKeyPlaceOf(Generation recorded) {
      return true;
    }

    @Override
    public boolean hasFingerprintOf(Binding recorded) {
      return sample().hasFingerprintOf(recorded);
    }

    @Override
    public boolean hasCredentialsOf(Binding recorded) {
      return sample().hasCredentialsOf(recorded);
    }

    @Override
    public Bytes settings() {
      return Bytes.utf8(under.name() + under.scoped());
    }

    @Override
    public boolean allowsCorrection() {
      return true;
    }

    /** Derived from the id, so the provider cannot deduplicate across settings. */
    @Override
    public String providerKey(int generation) {
      return recordKey().id() + tenant + generation;
    }

    @Override
    public Request outbound(String providerKey) {
      return sample().outbound(providerKey);
    }
  }
}
