package dev.sluice.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scenarios.kit.ExampleFunction;
import dev.sluice.scenarios.kit.Scratch;
import dev.sluice.scenarios.kit.Server;
import dev.sluice.scenarios.kit.Sluice;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OwnFunctionIT {
  private static final String CLEAN = "SELECT id, name FROM clean.names";

  @Test
  void aMendedFunctionRewritesTheRowsAndClearsItsRejects() {
    Server db = Server.shared();
    db.createUsers("names", 30);
    db.sql("UPDATE raw.names SET name = IF(id = 1, NULL, IF(id = 2, 'é', CONCAT('Zoë', id)))");
    Path functions = Scratch.folder("own functions");
    ExampleFunction.build(
        functions,
        source -> source.replace("arguments.get(0)", "arguments.get(0).toString().substring(2)"));

    try (Sluice sluice =
        new Sluice(db, "- {from: raw.names, to: clean.names, set: {name: unaccent(name)}}\n")) {
      sluice.environment().put("SLUICE_FUNCTIONS", functions.toString());
      sluice.start();
      db.awaitEqual(
          "SELECT id, REPLACE(SUBSTRING(name, 3), 'ë', 'e') FROM raw.names WHERE id <> 2", CLEAN);
      assertThat(sluice.cli("rejects").output())
          .contains("UNACCENT threw java.lang.StringIndexOutOfBoundsException");
      sluice.kill();

      ExampleFunction.build(functions, source -> source);
      sluice.start();
      db.awaitEqual("SELECT id, REPLACE(REPLACE(name, 'ë', 'e'), 'é', 'e') FROM raw.names", CLEAN);
      assertThat(db.rows("SELECT * FROM sluice.rejects")).isEmpty();
    }
  }
}
