package dev.sluice.cli.init;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import dev.sluice.cli.shell.ExitStatus;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import dev.sluice.core.schema.TableName;
import dev.sluice.core.schema.TableSchema;
import dev.sluice.database.Catalog;
import dev.sluice.database.Session;
import dev.sluice.database.store.Servers;
import dev.sluice.planning.check.ServerChecks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice init}. It only reads the server. */
@Command(
    name = "init",
    description = {
      "Lists a server's tables, writes a pipeline file for those you choose, and prints the grants to make. Changes nothing on the server.",
      "It asks for what the options leave open. With --table or --database it asks only for the password, which "
          + InitCommand.PASSWORD_VARIABLE
          + " can give."
    },
    sortOptions = false,
    footer = "%nExample: sluice init users.yml --user app --table shop.users")
public final class InitCommand implements Callable<Integer> {
  static final String PASSWORD_VARIABLE = "SLUICE_INIT_PASSWORD";

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The file to write, which must not exist (default: ${DEFAULT-VALUE}).")
  private Path file = Path.of("pipeline.yml");

  @Option(
      names = "--server",
      paramLabel = "HOST:PORT",
      description = "The source, also as a JDBC URL (default: 127.0.0.1:3306).")
  private @Nullable String server;

  @Option(
      names = "--user",
      paramLabel = "USER",
      description = "Any account that can see the tables. It is used only now (default: root).")
  private @Nullable String user;

  @Option(
      names = "--table",
      paramLabel = "DATABASE.TABLE",
      description = "A table to clean. Repeat it for more.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--database",
      paramLabel = "DATABASE",
      description =
          "A database to follow whole, with its passwords omitted and its e-mails and phones masked.")
  private List<String> databases = new ArrayList<>();

  @Option(
      names = "--to-database",
      paramLabel = "DATABASE",
      description = "Where the clean tables go (default: the source's name and _clean).")
  private @Nullable String toDatabase;

  @Option(
      names = "--to-server",
      paramLabel = "HOST:PORT",
      description =
          "The target, if it is another server. For PostgreSQL: jdbc:postgresql://HOST:PORT/DATABASE.")
  private @Nullable String toServer;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The pipeline's name (default: after its first table).")
  private @Nullable String name;

  @Option(
      names = "--reader",
      paramLabel = "USER",
      description = "The account to make on the source (default: ${DEFAULT-VALUE}).")
  private String reader = "sluice_reader";

  @Option(
      names = "--writer",
      paramLabel = "USER",
      description = "The account to make on the target (default: ${DEFAULT-VALUE}).")
  private String writer = "sluice_writer";

  @Override
  public Integer call() throws IOException {
    if (Files.exists(file, NOFOLLOW_LINKS)) {
      throw new Refusal(file + " exists, and init never overwrites.", "Name another file.");
    }
    Prompts prompts = new Prompts(isOpen());
    Account account = account(prompts);
    try (Session session = Servers.connectSource(account)) {
      TableChoice choice = new TableChoice(new Catalog(session), prompts);
      TableChoice.Chosen chosen = isOpen() ? choice.asked() : choice.named(tables, databases);
      Outline outline =
          outline(
              account,
              session,
              Targets.pair(
                  chosen.tables(), targetDatabase(chosen.tables(), prompts), toServer == null),
              chosen.whole());
      String text = PipelineText.of(outline);
      List<Problem> obstacles =
          new ArrayList<>(ServerChecks.ofSource(PipelineText.read(text), session, false));
      if (outline.onOneServer()) {
        obstacles.addAll(Targets.taken(outline, choice));
      }
      String steps = NextSteps.of(file, AccountsSql.on(session, outline), obstacles);
      write(text);
      System.out.print("\nWrote " + file + ". Next:\n\n" + steps);
    }
    return ExitStatus.FINE;
  }

  /** Whether the options leave the choice of tables to questions. */
  private boolean isOpen() {
    return tables.isEmpty() && databases.isEmpty();
  }

  private Account account(Prompts prompts) {
    String url = url(server != null ? server : prompts.ask("Server", "127.0.0.1:3306"));
    String login = user != null ? user : prompts.ask("An account that can see the tables", "root");
    String password =
        Optional.ofNullable(System.getenv(PASSWORD_VARIABLE))
            .or(() -> prompts.password("The password of " + login))
            .orElseThrow(
                () ->
                    new Refusal(
                        "There is no terminal to ask for the password on.",
                        "Export it as " + PASSWORD_VARIABLE + ", even if it is empty."));
    return Account.of(url, login, password);
  }

  /** Null if each source database is to get a clean database of its own. */
  private @Nullable String targetDatabase(List<TableSchema> sources, Prompts prompts) {
    return toDatabase == null && isOpen()
        ? prompts.ask("Database for the clean tables", Targets.usualDatabase(sources.get(0)))
        : toDatabase;
  }

  private Outline outline(
      Account account, Session session, List<Outline.Table> paired, Set<String> whole) {
    String url = account.url().value();
    String host = session.first("SELECT SUBSTRING_INDEX(USER(), '@', -1)").orElseThrow();
    return new Outline(
        name != null ? name : usualName(paired.get(0).source().name(), whole),
        new Outline.Login(url, reader, host),
        toServer == null
            ? new Outline.Login(url, writer, host)
            : new Outline.Login(targetUrl(toServer), writer, "%"),
        paired,
        whole);
  }

  /** Pipelines that share a target server need different names. */
  private static String usualName(TableName table, Set<String> whole) {
    String name = table.database() + (whole.contains(table.database()) ? "" : "-" + table.table());
    return name.matches("[\\w-]{1,48}") ? name : "pipeline-" + Integer.toHexString(name.hashCode());
  }

  private static String targetUrl(String server) {
    String url = server.replaceFirst("^(jdbc:)?postgres(ql)?://", "jdbc:postgresql://");
    if (Account.Kind.of(url) == Account.Kind.MYSQL) {
      return url(server);
    }
    if (!Account.isTargetUrl(url)) {
      throw new Refusal(
          "That is not the address of a PostgreSQL database.",
          "Write it as jdbc:postgresql://HOST:PORT/DATABASE, with no account in it.");
    }
    return url;
  }

  private static String url(String server) {
    String url = "jdbc:mysql://" + server.replaceFirst("^(jdbc:)?(mysql|mariadb)://", "");
    if (!Account.isUrl(url)) {
      throw new Refusal(
          "That is not the address of a server.",
          "Write it as HOST:PORT or jdbc:mysql://HOST:PORT, with no account in it.");
    }
    return url;
  }

  private void write(String text) {
    try {
      Files.writeString(file, text, CREATE_NEW);
    } catch (IOException e) {
      throw new Refusal(
          file + " cannot be written (" + e + ").", "Name a new file in a folder that you own.");
    }
  }
}
