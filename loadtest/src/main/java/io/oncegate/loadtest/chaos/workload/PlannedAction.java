package io.oncegate.loadtest.chaos.workload;

import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.support.EnumNames;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One thing that a provider should do once. Its reference is also its key. */
public record PlannedAction(ProviderKind provider, String reference, String body) {
  public static List<PlannedAction> generate(long seed, int count, List<ProviderKind> providers) {
    SplittableRandom random = new SplittableRandom(seed);
    return IntStream.range(0, count).mapToObj(number -> draw(number, providers, random)).toList();
  }

  private static PlannedAction draw(
      int number, List<ProviderKind> providers, SplittableRandom random) {
    ProviderKind provider = providers.get(random.nextInt(providers.size()));
    String reference = EnumNames.snakeCase(provider) + "-" + number;
    int value = random.nextInt(1, 100_000);
    String detail =
        switch (provider) {
          case BANK -> "\"cents\":" + value;
          case COURIER -> "\"grams\":" + value;
          case MAIL -> "\"to\":\"customer-" + value + "@example.com\"";
          case WEBHOOK -> "\"id\":\"" + reference + "\",\"created\":" + value;
        };
    return new PlannedAction(
        provider, reference, "{\"reference\":\"" + reference + "\"," + detail + "}");
  }
}
