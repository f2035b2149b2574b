package dev.sluice.views.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.DatabaseException;
import dev.sluice.views.program.Program;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sets up a session for views, and creates and replaces their tables. */
public interface ViewServer {
  /** Readies a session for the statements of a view's steps. */
  void forWriting();

  /** Makes a SELECT mean what it does in a client. */
  void asWritten();

  /** The same for a view's writer, which must never read all of a table for a few of its rows. */
  void rowByRow();

  /** The server's settings that a view's results depend on. */
  String settings();

  /** Runs statements on keys, whose TIMESTAMPs are in UTC. */
  void inUtc(Runnable statements);

  /** Visits a result that takes long, and may be too large for memory. */
  void forEachRow(String query, Consumer<List<@Nullable String>> visitor);

  /** Whether a failure is that of a subquery which gives several rows. */
  boolean gaveSeveralRows(DatabaseException failure);

  /** Whether a failure comes from a value that the SELECT met, and from no table or setting. */
  boolean blamesValue(DatabaseException failure);

  /** Whether the account may create, write and replace a table. */
  boolean mayReplace(TableName target);

  void create(TableName name, Program.Table table, String comment);

  /** Takes the index as {@link ViewDialect#index} gives it. */
  void addIndex(TableName table, String name, String index);

  /** Readies a table that is to replace a target, before it is filled. */
  void prepare(TableName successor, TableSchema target);

  /**
   * Gives a target the columns and rows of its successor at one moment. It leaves no successor, and
   * may leave the old table under the spare name.
   */
  void replace(TableName target, TableName successor, TableName spare, Program.Table table);

  /** The name of an index that Sluice adds, which no other table's has. */
  static String indexName(TableName table, String index) {
    return Program.INDEX
        + Hashing.sha256().hashString(table + " " + index, UTF_8).toString().substring(0, 12);
  }
}
