package dev.sluice.binlog.server;

import com.alibaba.otter.canal.protocol.position.EntryPosition;
import dev.sluice.core.pipeline.Account;
import java.util.Optional;

/**
 * An {@code instance.properties}.
 *
 * @param source the database and the account that reads its binlog
 * @param stock present if Canal's own parser is to run, in place of Sluice's
 */
record InstanceSettings(Account source, Optional<Stock> stock) {
  private static final String ADDRESS = "canal.instance.master.address";
  private static final String PARSER = "canal.instance.parser";

  /** Settings that only Canal's own parser reads. A start with no file means the binlog's end. */
  record Stock(long replicaId, String filter, EntryPosition start) {}

  static InstanceSettings read(PropertyFile file) {
    String address =
        file.text(ADDRESS, "127.0.0.1:3306").replaceFirst("^jdbc:(mysql|mariadb)://", "");
    boolean hasOptions = address.contains("?");
    // Without TLS, caching_sha2_password needs the server's public key to encrypt the password.
    String url = "jdbc:mysql://" + address + (hasOptions ? "" : "?allowPublicKeyRetrieval=true");
    if (!Account.isUrl(url)) {
      throw file.invalid(ADDRESS, "is malformed", "Write it as HOST:PORT, or as the source's url.");
    }
    Account source =
        Account.of(
            url,
            file.text("canal.instance.dbUsername", "sluice_reader"),
            file.text("canal.instance.dbPassword", ""));
    return switch (file.text(PARSER, "sluice")) {
      case "sluice" -> new InstanceSettings(source, Optional.empty());
      case "stock" -> {
        if (hasOptions || source.hosts().size() > 1) {
          throw file.invalid(
              ADDRESS,
              "has options or several hosts, and the stock parser takes neither",
              "Write it as HOST:PORT. Only the parser sluice has TLS.");
        }
        yield new InstanceSettings(source, Optional.of(stock(file)));
      }
      default -> throw file.invalid(PARSER, "names no parser", "Write sluice or stock.");
    };
  }

  private static Stock stock(PropertyFile file) {
    return new Stock(
        file.number("canal.instance.mysql.slaveId", 0, 0xFFFFFFFFL),
        file.text("canal.instance.filter.regex", ".*\\..*"),
        new EntryPosition(
            file.text("canal.instance.master.journal.name", ""),
            file.number("canal.instance.master.position", 0, 0xFFFFFFFFL),
            file.number("canal.instance.master.timestamp", 0, Long.MAX_VALUE)));
  }
}
