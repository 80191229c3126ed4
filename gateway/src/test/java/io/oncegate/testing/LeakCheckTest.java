package io.oncegate.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufAllocator;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeakCheckTest {
  @Test
  void aBufferThatIsNeverReleasedIsReported() {
    ByteBufAllocator.DEFAULT.buffer(1);

    List<String> leaks = await().until(LeakCheck::collectLeaks, found -> !found.isEmpty());

    assertThat(leaks).singleElement().asString().contains("aBufferThatIsNeverReleasedIsReported");
  }
}
