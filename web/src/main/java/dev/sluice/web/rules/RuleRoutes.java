package dev.sluice.web.rules;

import com.google.common.base.Strings;
import dev.sluice.core.pipeline.OnePer;
import dev.sluice.core.pipeline.Origin;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.core.pipeline.RuleSet;
import dev.sluice.core.pipeline.TableApi;
import dev.sluice.core.pipeline.TableEntry;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.web.api.Answers;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Bodies;
import dev.sluice.web.api.Bookkeeping;
import dev.sluice.web.api.Databases;
import dev.sluice.web.api.Query;
import dev.sluice.web.api.Tables;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules that run, the preview of others, and their adoption. */
public record RuleRoutes(Databases databases, Tables tables) {
  private static final int MOST_KIBIBYTES = 64;

  /** Drafts take turns, since each may use the memory that one row's rules are allowed. */
  private static final Lock TRYING = new ReentrantLock();

  /**
   * An entry of the pipeline file, without its accounts.
   *
   * @param source the source table
   * @param target the name that paths and the status know it by
   * @param destination its {@code to}
   * @param stream its name as a stream
   * @param deployed whether it is to run
   * @param rules as written, with those of its patterns
   * @param ownRules those of its own entry, which a draft replaces; absent where none can be tried
   * @param applies whether a draft may be applied
   * @param api its name under {@code /api/}
   * @param takesPosts whether rows may be posted there
   */
  public record Described(
      String source,
      String target,
      String destination,
      @Nullable String stream,
      boolean deployed,
      RuleSet rules,
      @Nullable RuleSet ownRules,
      boolean applies,
      @Nullable String api,
      boolean takesPosts,
      boolean view,
      @Nullable String select,
      List<String> reads) {}

  public void list(Context context) {
    Pipeline pipeline = databases.pipeline();
    Answers.json(
        context,
        Stream.concat(
                pipeline.running().stream().map(entry -> describe(entry, true, pipeline)),
                pipeline.undeployed().stream().map(entry -> describe(entry, false, pipeline)))
            .toList());
  }

  public void preview(Context context) throws IOException, InterruptedException {
    Draft draft =
        new Draft(editable(context), DraftBody.read(Bodies.read(context, MOST_KIBIBYTES)));
    TRYING.lockInterruptibly();
    try {
      Answers.json(
          context,
          databases.underRunningRules(servers -> draft.tryOn(databases.pipeline(), servers)));
    } finally {
      TRYING.unlock();
    }
  }

  public void apply(Context context) throws IOException, InterruptedException {
    Pipeline pipeline = databases.pipeline();
    if (!editsRules(pipeline)) {
      throw new ApiError(
          HttpStatus.FORBIDDEN,
          "The pipeline file does not let the dashboard change rules.",
          "Add `http: {edit-rules: on}` and restart, or edit the file and run sluice apply.");
    }
    boolean dry = new Query(context, "dry-run").flag("dry-run");
    TableEntry entry = editable(context);
    RuleSet rules = DraftBody.read(Bodies.read(context, MOST_KIBIBYTES));
    TRYING.lockInterruptibly();
    try {
      Answers.json(
          context,
          databases.underRunningRules(
              servers -> adopt(new Adoption(pipeline, entry, rules, servers), dry)));
    } finally {
      TRYING.unlock();
    }
  }

  /** A draft that may not be tried may not be counted or applied either. */
  private static Map<String, Object> adopt(Adoption adoption, boolean dry)
      throws InterruptedException {
    new Draft(adoption.entry(), adoption.draft())
        .tryOn(adoption.running(), adoption.servers()).problems().stream()
            .findFirst()
            .ifPresent(
                fault -> {
                  throw ApiError.badRequest(fault.cause(), fault.remedy());
                });
    try {
      if (dry) {
        return Map.of("tables", adoption.preview());
      }
      adoption.apply();
      return Map.of("applied", true);
    } catch (IOException e) {
      throw new Refusal(
          "The pipeline file cannot be written (" + e + ").",
          "Check the rights to it, and the disk's free space.");
    }
  }

  private TableEntry editable(Context context) {
    TableEntry entry = tables.of(context);
    if (entry.descent().droppedFrom() != null) {
      throw ApiError.badRequest(
          entry.name() + " has the rules of " + entry.descent().droppedFrom() + ".", "Edit those.");
    }
    if (entry.isView() || entry.isPrivate()) {
      throw ApiError.badRequest(
          entry.name() + " is a view, or is kept for one.", "Edit the file, and run sluice apply.");
    }
    return entry;
  }

  private static boolean isEditable(TableEntry entry) {
    return !entry.readsTopic()
        && !entry.isView()
        && !entry.isPrivate()
        && entry.descent().droppedFrom() == null;
  }

  private static @Nullable String selectOf(TableEntry entry) {
    OnePer onePer = entry.onePer();
    if (!(entry.origin() instanceof Origin.Select select)) {
      return null;
    }
    return onePer == null
        ? Strings.emptyToNull(select.sql())
        : "one row per "
            + String.join(", ", onePer.columns())
            + (onePer.prefer().isEmpty() ? "" : ", by " + onePer.prefer());
  }

  private static boolean editsRules(Pipeline pipeline) {
    return pipeline.http() != null && pipeline.http().editsRules();
  }

  private static Described describe(TableEntry entry, boolean deployed, Pipeline pipeline) {
    TableApi api = entry.api();
    return new Described(
        entry.source(),
        entry.name(),
        entry.destination(),
        entry.stream(),
        deployed,
        new Bookkeeping(entry).writtenRules(),
        isEditable(entry) ? new Bookkeeping(entry).ownRules() : null,
        isEditable(entry) && editsRules(pipeline),
        api == null ? null : api.name(),
        api != null && api.inserter() != null,
        entry.isView(),
        selectOf(entry),
        entry.origin() instanceof Origin.Select select
            ? select.inputs().values().stream()
                .map(TableName::toString)
                .distinct()
                .sorted()
                .toList()
            : List.of(entry.source()));
  }
}
