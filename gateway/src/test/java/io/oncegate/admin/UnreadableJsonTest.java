package io.oncegate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.testing.EmbeddedFile;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The rig checks each of these answers against docs/openapi.yaml. */
class UnreadableJsonTest {
  @Test
  void aDamagedRecordIsDescribedWhereverItIsShown(@TempDir Path folder) throws Exception {
    try (EmbeddedFile file = new EmbeddedFile();
        AdminRig rig = new AdminRig(folder, file.section())) {
      KeyRecord record = rig.unknown("bank", "bill", AdminRig.MINUTE);
      file.overwrite(record.id(), new byte[20]);

      JsonNode shown = rig.get(RigTest.path(record)).json();
      JsonNode listed = rig.get("/api/records").json();
      JsonNode found = rig.get("/api/records?upstream=bank&key=bill").json();
      String verdict = RigTest.decision(shown.get("revision").asLong(), ",\"status\":201");
      JsonNode resolved = rig.post(RigTest.path(record) + "/resolve", verdict).json();

      assertThat(listed.get("unreadable")).containsExactly(shown);
      assertThat(found.get("unreadable").findValuesAsString("key")).containsExactly("bill");
      assertThat(resolved.get("state").asString()).isEqualTo("completed");
      assertThat(resolved.get("age_seconds").asLong()).isLessThan(3600);
    }
  }
}
