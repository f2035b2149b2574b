package dev.sluice.web;

import static dev.sluice.web.access.Guard.Open.TO_ALL;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.sluice.core.pipeline.HttpAccess;
import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.web.access.Guard;
import dev.sluice.web.access.Token;
import dev.sluice.web.api.Answers;
import dev.sluice.web.api.Databases;
import dev.sluice.web.api.Tables;
import dev.sluice.web.rows.CleanRows;
import dev.sluice.web.rows.RawRows;
import dev.sluice.web.rules.RuleRoutes;
import dev.sluice.web.watch.StatusRoutes;
import dev.sluice.web.watch.TableRoutes;
import dev.sluice.web.watch.Verifications;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** The running server, and every route that it has. */
final class Site implements AutoCloseable {
  /** Also bounds the connections that requests hold to the databases. */
  private static final int MOST_THREADS = 16;

  private final Databases databases;
  private final Tables tables;
  private final Verifications verifications;
  private final Javalin javalin;

  Site(
      Supplier<Pipeline> pipeline,
      HttpAccess access,
      @Nullable Token token,
      ServerSocketChannel channel) {
    databases = new Databases(pipeline);
    tables = new Tables(pipeline);
    verifications = new Verifications(databases, tables);
    javalin =
        Javalin.start(
            config -> {
              listen(config, channel);
              guard(config.routes, new Guard(access, token));
              route(config.routes);
              serveDashboard(config);
            });
  }

  @Override
  public void close() {
    verifications.close();
    javalin.stop();
  }

  private void route(RoutesConfig routes) {
    StatusRoutes status = new StatusRoutes(databases);
    TableRoutes table = new TableRoutes(databases, tables);
    RuleRoutes rules = new RuleRoutes(databases, tables);
    CleanRows clean = new CleanRows(databases, tables);
    routes.get("/health", status::health, TO_ALL);
    routes.head("/health", status::health, TO_ALL);
    routes.get("/health/live", status::live, TO_ALL);
    routes.get("/metrics", status::metrics, TO_ALL);
    routes.get("/api/openapi.json", Site::describe, TO_ALL);
    routes.get("/api/status", status::status);
    routes.get("/api/tables", rules::list);
    routes.post("/api/tables/{table}/preview", rules::preview);
    routes.post("/api/tables/{table}/apply", rules::apply);
    routes.get("/api/tables/{table}/rows", clean::list);
    routes.get("/api/tables/{table}/rows/{key}", clean::one);
    routes.get("/api/tables/{table}/rejects", table::rejects);
    routes.get("/api/tables/{table}/explain", table::explain);
    routes.post("/api/tables/{table}/pause", context -> table.setPaused(context, true));
    routes.post("/api/tables/{table}/resume", context -> table.setPaused(context, false));
    routes.post("/api/tables/{table}/verify", verifications::start);
    routes.get("/api/tables/{table}/verify", verifications::latest);
    routes.delete("/api/tables/{table}/verify", verifications::cancel);
    routes.get("/api/{name}", clean::list);
    routes.get("/api/{name}/{key}", clean::one);
    routes.post("/api/{name}", new RawRows(databases, tables)::post);
  }

  private static void guard(RoutesConfig routes, Guard guard) {
    routes.before(guard::checkSite);
    routes.beforeMatched(guard::checkToken);
    routes.exception(Exception.class, Answers::failure);
    routes.exception(HttpResponseException.class, Answers::failure);
  }

  private static void serveDashboard(JavalinConfig config) {
    config.staticFiles.add(
        files -> {
          files.directory = "/dev/sluice/web/dashboard";
          files.headers = Map.of();
          files.roles = Set.of(TO_ALL);
        });
  }

  private static void describe(Context context) throws IOException {
    String yaml = Resources.toString(Resources.getResource(Site.class, "openapi.yml"), UTF_8);
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    Answers.json(context, new Yaml(options).load(yaml));
  }

  private static void listen(JavalinConfig config, ServerSocketChannel channel) {
    QueuedThreadPool threads = new QueuedThreadPool(MOST_THREADS, 3);
    threads.setName("http");
    threads.setDaemon(true);
    threads.setReservedThreads(0);
    threads.setStopTimeout(1_000);
    config.jetty.threadPool = threads;
    config.jetty.addConnector((server, http) -> connector(server, http, channel));
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
  }

  private static ServerConnector connector(
      Server server, HttpConfiguration http, ServerSocketChannel channel) {
    ServerConnector connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
    try {
      connector.open(channel);
      return connector;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
