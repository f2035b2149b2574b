package dev.sluice.elasticsearch;

import dev.sluice.core.pipeline.Sink;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.schema.Column;
import dev.sluice.store.Endpoint;
import dev.sluice.store.Layout;
import dev.sluice.store.Rejection;
import dev.sluice.store.RowCheck;
import dev.sluice.store.RowFormat;
import dev.sluice.store.RowStore;
import dev.sluice.store.RowStoreType;
import dev.sluice.store.SinkSettings;
import dev.sluice.store.Texts;
import dev.sluice.store.Written;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code to: elasticsearch:INDEX}, on Elasticsearch or OpenSearch. An entry owns the whole index.
 */
public final class ElasticsearchStore implements RowStoreType {
  public static final List<String> KEYS =
      Stream.concat(Endpoint.KEYS.stream(), Stream.of("api-key")).toList();

  /** The fields that the servers keep for themselves. */
  private static final Pattern RESERVED =
      Pattern.compile(
          "_(id|index|type|source|routing|version|seq_no|primary_term|field_names|ignored|nested_path|doc_count|tier|feature|tsid|data_stream_timestamp)");

  @Override
  public String scheme() {
    return "elasticsearch";
  }

  @Override
  public String form() {
    return "elasticsearch:INDEX";
  }

  @Override
  public List<String> fileKeys() {
    return List.of(scheme());
  }

  @Override
  public SinkSettings settings(Written.Keys file) {
    Optional<? extends Written> section = file.optional(scheme());
    Optional<Access> access =
        section.flatMap(value -> value.section(KEYS)).map(keys -> Access.read(scheme(), keys));
    return (entry, to, index, source) -> {
      if (!index.matches("[a-z0-9][a-z0-9._-]{0,199}")) {
        return to.refuse(
            "to does not name an index.",
            "Write elasticsearch:INDEX with a to z in lower case, digits, ., _ and -, and a letter or a digit first.");
      }
      return section.isEmpty()
          ? to.refuse(
              "to names an index, and the file names no Elasticsearch or OpenSearch.",
              "Add elasticsearch: {url: \"" + Access.URLS.example() + "\"}.")
          : access.map(settings -> Sink.of(scheme(), index, settings));
    };
  }

  @Override
  public Optional<Problem> clash(Sink one, Sink other) {
    return one.name().equals(other.name())
        ? Optional.of(
            new Problem(
                0, "share an index", "Give each an index of its own. One search can name several."))
        : Optional.empty();
  }

  @Override
  public boolean writesJson(Sink sink) {
    return true;
  }

  @Override
  public List<Problem> check(Layout layout) {
    return Column.names(layout.given()).stream()
        .filter(RESERVED.asMatchPredicate())
        .map(
            name ->
                new Problem(
                    0,
                    "No document can have a field named " + name + ".",
                    "Give the column another name under rename, or omit it."))
        .toList();
  }

  @Override
  public RowCheck rowCheck(Layout layout) {
    Documents documents = new Documents(layout);
    return Texts.check(layout)
        .and(
            row ->
                documents.rowKey(row).octets().length() > Documents.MOST_ID_BYTES
                    ? Optional.of(
                        new Rejection(
                            "",
                            "The key is longer than the 512 bytes of a document's id. Name a shorter unique key under key."))
                    : Optional.empty());
  }

  @Override
  public void require(Sink sink) {
    var unused = new Http(sink.settings(Access.class));
  }

  @Override
  public RowFormat format(Layout layout) {
    return new Documents(layout);
  }

  @Override
  public RowStore connect(Layout layout) {
    return new IndexClient(new Http(layout.sink().settings(Access.class)), layout);
  }

  @Override
  public String address(Sink sink) {
    return sink.settings(Access.class).endpoint().url();
  }

  @Override
  public Optional<Problem> foreignRows(Sink sink, @Nullable Layout layout) {
    Http http = new Http(sink.settings(Access.class));
    Optional<IndexState> index = IndexState.read(http, sink.name());
    if (index.isPresent() && layout != null) {
      new Mapping(index.get(), layout).requireUsable();
    }
    return index
        .filter(found -> new Scroll(http, found.name()).hasDocuments())
        .map(
            found ->
                new Problem(
                    0,
                    "The index " + sink.name() + " already holds documents.",
                    "Choose another index, or set adopt: true to let Sluice overwrite and delete them."));
  }
}
