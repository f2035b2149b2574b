package dev.sluice.web.watch;

import dev.sluice.core.pipeline.Pipeline;
import dev.sluice.database.DatabaseException;
import dev.sluice.file.PipelineFile;
import dev.sluice.status.PipelineStatus;
import dev.sluice.web.api.Answers;
import dev.sluice.web.api.ApiError;
import dev.sluice.web.api.Databases;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The pipeline's state, read from the sluice database, and so true wherever the topology runs. */
public record StatusRoutes(Databases databases) {
  /** It needs no token, so it quotes no error. */
  public record Health(boolean healthy, List<String> problems) {}

  public void status(Context context) throws InterruptedException {
    Answers.json(context, read());
  }

  public void health(Context context) throws InterruptedException {
    PipelineStatus status = read();
    List<String> problems = new ArrayList<>();
    if (!status.running()) {
      problems.add(
          status.trouble().isEmpty() ? "No bridge is running." : "The target cannot be read.");
    } else {
      if (!status.trouble().isEmpty()) {
        problems.add("Changes are not flowing.");
      }
      status.tables().stream()
          .filter(PipelineStatus.Table::needsAttention)
          .forEach(
              table ->
                  problems.add(
                      table.target() + " is " + (table.isDown() ? table.state() : "wrong") + "."));
    }
    Answers.json(
        context.status(status.healthy() ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE),
        new Health(status.healthy(), problems));
  }

  public void live(Context context) {
    Answers.json(context, Map.of("live", true));
  }

  public void metrics(Context context) throws IOException, InterruptedException {
    PipelineStatus status = read();
    context.contentType(PrometheusTextFormatWriter.CONTENT_TYPE);
    PrometheusTextFormatWriter.create()
        .write(context.outputStream(), Metrics.of(status), EscapingScheme.UNDERSCORE_ESCAPING);
  }

  private PipelineStatus read() throws InterruptedException {
    try {
      return databases.onTarget(
          store -> {
            Pipeline running = databases.pipeline();
            PipelineFile.Reading file = PipelineFile.read(running.file());
            return PipelineStatus.read(
                running, file.problems().isEmpty() ? file.orRefuse() : running, store);
          });
    } catch (ApiError | DatabaseException e) {
      return PipelineStatus.unknown(databases.pipeline(), Answers.describe(e).text());
    }
  }
}
