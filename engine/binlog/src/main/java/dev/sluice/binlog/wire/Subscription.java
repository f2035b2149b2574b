package dev.sluice.binlog.wire;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import java.io.IOException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a bridge asks for, written as a Canal filter: a pattern for each table, which is all that a
 * stock server uses, and a last one that holds the whole request and, having no dot, matches no
 * table.
 */
public record Subscription(ResumePoint from, Set<TableName> watched) {
  private static final String MARK = "sluice-2-";

  /** Empty for a filter that no bridge of this version wrote. */
  public static Optional<Subscription> parse(String filter) {
    String last = filter.substring(filter.lastIndexOf(',') + 1);
    if (!last.startsWith(MARK)) {
      return Optional.empty();
    }
    try {
      CodedInputStream in =
          CodedInputStream.newInstance(HexFormat.of().parseHex(last.substring(MARK.length())));
      ResumePoint from = Fields.point(in);
      Set<TableName> watched = new HashSet<>();
      while (!in.isAtEnd()) {
        watched.add(Fields.table(in));
      }
      return Optional.of(new Subscription(from, watched));
    } catch (IOException | IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  public String filter() {
    ByteString request =
        Fields.encode(
            out -> {
              Fields.write(out, from);
              for (TableName table : watched) {
                Fields.write(out, table);
              }
            });
    return Stream.concat(
            watched.stream().map(name -> pattern(name.database()) + "\\." + pattern(name.table())),
            Stream.of(MARK + HexFormat.of().formatHex(request.toByteArray())))
        .collect(joining(","));
  }

  /** Canal splits a filter at every comma, escaped or not, so wildcards stand for punctuation. */
  private static String pattern(String name) {
    return name.replaceAll("\\W", ".");
  }
}
