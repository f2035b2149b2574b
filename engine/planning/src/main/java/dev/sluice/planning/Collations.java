package dev.sluice.planning;

import dev.sluice.core.lane.TextHashes;
import dev.sluice.core.schema.ColumnType;
import dev.sluice.core.schema.ServerProbe;
import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.CharacterSet;
import dev.sluice.rules.server.Facts;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.server.Weights;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Hashes text by the source's weights, which it asks for once for each collation. */
public final class Collations implements TextHashes {
  private final Server source;

  public Collations(ServerProbe source) {
    this.source = new Server(Facts.asking(source));
  }

  @Override
  public Optional<ToIntFunction<Object>> of(ColumnType column, String collation) {
    try {
      if (column.storesUtf8()) {
        // Bytes that are no valid text stay bytes, and equal no valid text.
        Weights weights = source.weights(collation);
        return Optional.of(value -> value instanceof String text ? weights.hash(text) : 0);
      }
      // In the other character sets, a code without a character may weigh as much as a letter.
      if (column.charset().equals("latin1")) {
        Weights weights = source.weights(collation);
        CharacterSet latin1 = source.characterSet("latin1");
        return Optional.of(
            value ->
                weights.hash(
                    value instanceof byte[] bytes ? latin1.decode(bytes) : value.toString()));
      }
      return Optional.empty();
    } catch (InvalidRule e) {
      return Optional.empty();
    }
  }
}
