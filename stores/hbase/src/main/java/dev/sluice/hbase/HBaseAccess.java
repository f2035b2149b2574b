package dev.sluice.hbase;

import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.problem.Refusal;
import java.io.File;

/**
 * How to reach an HBase. Each part is as written, so its variables are resolved by the process that
 * connects. None is a secret.
 *
 * @param site the path of {@code hbase-site.xml}
 * @param principal who signs in by Kerberos, or nothing
 * @param keytab the path of that principal's keytab, or nothing
 */
public record HBaseAccess(String site, String principal, String keytab) {
  public boolean signsIn() {
    return !keytab.isEmpty();
  }

  /**
   * With this process's variables.
   *
   * @throws Refusal if a file cannot be read here, which Hadoop would pass over in silence
   */
  public HBaseAccess resolved() {
    return new HBaseAccess(
        readable("site", site),
        new Setting(principal).value(),
        signsIn() ? readable("keytab", keytab) : "");
  }

  private static String readable(String key, String written) {
    File file = new File(new Setting(written).value()).getAbsoluteFile();
    if (!file.isFile() || !file.canRead()) {
      throw new Refusal(
          "hbase." + key + " names " + file + ", which is no file that this process can read.",
          "Mend the path. On a cluster, every worker needs the file too.");
    }
    return file.toString();
  }
}
