package dev.sluice.scenarios.kit;

import static java.util.stream.Collectors.joining;

import dev.sluice.sandbox.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;

/** A standalone HBase from bin/cluster, read and written by HBase's own client. */
public final class HBase implements AutoCloseable {
  private final Path home = Scratch.folder("hbase");
  private final Map<String, String> environment;
  private Program process;
  private Connection connection;

  public HBase() {
    this(Map.of());
  }

  private HBase(Map<String, String> settings) {
    environment = new HashMap<>(settings);
    environment.put("CLUSTER_DIR", home.toString());
    environment.put("HBASE_PORT", "" + Ports.reservePair());
    start();
  }

  /** One that asks for Kerberos. This whole JVM signs in to the realm. */
  public static HBase securedBy(Kdc kdc) throws IOException {
    String principal = "hbase/localhost@" + Kdc.REALM;
    kdc.addPrincipal(principal);
    String keytab = kdc.newKeytab(principal, "hbase.keytab").toString();
    System.setProperty("java.security.krb5.conf", kdc.configuration().toString());
    Configuration kerberos = new Configuration();
    kerberos.set("hadoop.security.authentication", "kerberos");
    UserGroupInformation.setConfiguration(kerberos);
    UserGroupInformation.loginUserFromKeytab(principal, keytab);
    Map<String, String> settings = new HashMap<>(kdc.environment());
    settings.putAll(Map.of("HBASE_PRINCIPAL", principal, "HBASE_KEYTAB", keytab));
    return new HBase(settings);
  }

  public Path site() {
    return home.resolve("hbase/conf/hbase-site.xml");
  }

  public void start() {
    process = new Program(home.resolve("hbase.log"), environment, "cluster", "hbase");
    process.awaitOutput("Master has completed initialization");
    try {
      Configuration configuration = HBaseConfiguration.create();
      configuration.addResource(site().toUri().toURL());
      connection = ConnectionFactory.createConnection(configuration);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A standalone HBase keeps its last writes only if it is shut down in order. */
  public void stop() throws IOException {
    try (Admin admin = connection.getAdmin()) {
      admin.shutdown();
    }
    connection.close();
    process.awaitExit();
  }

  /** Each row's key and these cells, sorted, with a bar between them. */
  public List<String> rows(String table, String family, String... columns) {
    return scan(
        table,
        row ->
            Stream.of(
                Stream.concat(
                        Stream.of(row.getRow()),
                        Stream.of(columns)
                            .map(name -> row.getValue(Bytes.toBytes(family), Bytes.toBytes(name))))
                    .map(Bytes::toString)
                    .collect(joining("|"))));
  }

  /** Every cell of a table of counts, sorted, as {@code counter|value|count}. */
  public List<String> counts(String table) {
    return scan(
        table,
        row ->
            row.listCells().stream()
                .map(
                    cell ->
                        String.join(
                            "|",
                            Bytes.toString(CellUtil.cloneQualifier(cell)),
                            Bytes.toString(row.getRow()),
                            "" + Bytes.toLong(CellUtil.cloneValue(cell)))));
  }

  public void change(String name, Row... changes) throws IOException, InterruptedException {
    try (Table table = connection.getTable(TableName.valueOf(name))) {
      table.batch(List.of(changes), new Object[changes.length]);
    }
  }

  @Override
  public void close() throws IOException {
    connection.close();
    process.kill();
    Scratch.delete(home.resolve("hbase/data"));
  }

  private List<String> scan(String name, Function<Result, Stream<String>> lines) {
    List<String> all = new ArrayList<>();
    TableName tableName = TableName.valueOf(name);
    try (Admin admin = connection.getAdmin()) {
      if (admin.isTableAvailable(tableName)) {
        try (Table table = connection.getTable(tableName);
            ResultScanner rows = table.getScanner(new Scan())) {
          rows.forEach(row -> lines.apply(row).forEach(all::add));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return all.stream().sorted().toList();
  }
}
