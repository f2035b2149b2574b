package dev.sluice.hbase;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.core.problem.Refusal;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HBaseLibraryTest {
  @TempDir Path folder;

  @Test
  void aMissingClientIsRefusedWithTheRemedy() {
    HBaseOptions options = new HBaseOptions(new HBaseAccess("site.xml", "", ""), "cf", List.of());
    for (String jars : List.of("", folder.toString(), folder.resolve("none").toString())) {
      assertThatThrownBy(() -> new HBaseLibrary(jars).require(options))
          .isInstanceOf(Refusal.class)
          .hasMessageContainingAll("not installed", "bin/build-hbase", "SLUICE_HBASE");
    }
  }

  @Test
  void aMissingSiteFileIsRefused() {
    String site = folder.resolve("hbase-site.xml").toString();
    assertThatThrownBy(() -> new HBaseAccess(site, "", "").resolved())
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("hbase.site names " + site);
  }
}
