package dev.sluice.hbase.client;

import dev.sluice.core.problem.Refusal;
import dev.sluice.hbase.Connector;
import dev.sluice.hbase.HBaseAccess;
import dev.sluice.store.RowStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** Connects to the HBase that a site file describes, signed in by Kerberos if it asks for that. */
public final class SiteConnector implements Connector {
  /** The courier tries again by itself, and {@code status} should hear of an outage soon. */
  private static final Map<String, String> IMPATIENCE =
      Map.of(
          "hbase.client.retries.number", "3",
          "hbase.client.operation.timeout", "30000",
          "hbase.client.meta.operation.timeout", "15000",
          "hbase.client.sync.wait.timeout.msec", "60000",
          "hbase.rpc.timeout", "15000",
          "hbase.security.relogin.maxretries", "0",
          "zookeeper.recovery.retry", "1",
          "zookeeper.session.timeout", "10000");

  @Override
  public RowStore connect(HBaseAccess access, String family) {
    return Calls.make(
        () -> {
          Configuration site = read(Path.of(access.site()));
          UserGroupInformation user = signIn(access, site);
          return new FamilyClient(reach(site, user), user, family);
        });
  }

  /**
   * Connects and locates the meta table, to fail fast. Other calls nest their retries, and would
   * take a minute to find that nothing answers.
   */
  private static Connection reach(Configuration site, UserGroupInformation user)
      throws IOException {
    Connection connection = ConnectionFactory.createConnection(site, User.create(user));
    try (RegionLocator meta = connection.getRegionLocator(TableName.META_TABLE_NAME)) {
      meta.getRegionLocation(HConstants.EMPTY_START_ROW);
      return connection;
    } catch (IOException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private static Configuration read(Path file) throws IOException {
    Configuration site = HBaseConfiguration.create();
    for (Path part : List.of(file.resolveSibling("core-site.xml"), file)) {
      if (Files.isReadable(part)) {
        site.addResource(part.toUri().toURL());
      }
    }
    try {
      IMPATIENCE.forEach(site::set);
    } catch (RuntimeException e) {
      throw Calls.refusal(
          file + ", or the core-site.xml beside it, is malformed",
          e,
          "Copy it again from the cluster.");
    }
    return site;
  }

  private static UserGroupInformation signIn(HBaseAccess access, Configuration site)
      throws IOException {
    if (User.isHBaseSecurityEnabled(site) != access.signsIn()) {
      throw access.signsIn()
          ? new Refusal(
              "hbase has a keytab, and " + access.site() + " does not ask for Kerberos.",
              "Remove principal and keytab, or name the secured cluster's site file.")
          : new Refusal(
              access.site() + " asks for Kerberos.", "Add principal and keytab under hbase.");
    }
    if (!access.signsIn()) {
      return UserGroupInformation.getCurrentUser();
    }
    try {
      site.set("hadoop.security.authentication", "kerberos");
      UserGroupInformation.setConfiguration(site);
      return UserGroupInformation.loginUserFromKeytabAndReturnUGI(
          SecurityUtil.getServerPrincipal(access.principal(), ""), access.keytab());
    } catch (IOException | IllegalArgumentException e) {
      throw Calls.refusal(
          "Kerberos did not sign in " + access.principal(),
          e,
          "Check that "
              + access.keytab()
              + " has its current key, and that krb5.conf names its KDC.");
    }
  }
}
