package dev.sluice.binlog.parse;

import com.google.common.base.Splitter;
import com.taobao.tddl.dbsync.binlog.LogBuffer;
import dev.sluice.core.position.BinlogPosition;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The transactions that a dump has passed, by their global ids. */
public final class GtidCursor {
  /** MariaDB's last id in each domain. */
  private final Map<Long, String> domains = new TreeMap<>();

  private @Nullable MySqlGtids set;
  private @Nullable String text;

  /** Until here, the ids include transactions that are still to come. */
  private @Nullable BinlogPosition exactFrom;

  private GtidCursor(@Nullable String gtids, boolean mariaDb, @Nullable BinlogPosition exactFrom) {
    this.exactFrom = exactFrom;
    if (gtids != null && mariaDb && !gtids.contains(":")) {
      Splitter.on(',')
          .omitEmptyStrings()
          .split(gtids)
          .forEach(gtid -> domains.put(Long.parseLong(gtid.substring(0, gtid.indexOf('-'))), gtid));
      text = gtids;
    } else if (gtids != null && !mariaDb) {
      set = MySqlGtids.parse(gtids).orElse(null);
      text = set == null ? null : gtids;
    }
  }

  public static GtidCursor unknown() {
    return new GtidCursor(null, false, null);
  }

  /** For a dump that starts just after these transactions. */
  public static GtidCursor at(String gtids, boolean mariaDb) {
    return new GtidCursor(gtids, mariaDb, null);
  }

  /** For a dump that starts earlier: these hold all before its start, and none after this place. */
  public static GtidCursor before(BinlogPosition end, String gtids, boolean mariaDb) {
    return new GtidCursor(gtids, mariaDb, end);
  }

  /** Those up to a place, with a transaction that has begun there. Absent if they are unknown. */
  @Nullable String upTo(BinlogPosition place) {
    if (exactFrom != null && place.reached(exactFrom)) {
      exactFrom = null;
    }
    return exactFrom == null ? text : null;
  }

  /** Takes MySQL's event. Returns false for a transaction that was read from another server. */
  boolean passMySql(RawEvent event) {
    if (set == null) {
      return true;
    }
    LogBuffer body = event.body().forward(1);
    boolean added = set.add(new UUID(body.getBeLong64(), body.getBeLong64()), body.getLong64());
    text = set.toString();
    return added || exactFrom != null;
  }

  void passMariaDb(RawEvent event) {
    if (text != null) {
      LogBuffer body = event.body();
      long number = body.getLong64();
      long domain = body.getUint32();
      String gtid = domain + "-" + event.serverId() + "-" + number;
      domains.put(domain, gtid);
      text = domains.size() == 1 ? gtid : String.join(",", domains.values());
    }
  }

  /** A transaction has no id, or one that cannot be read. */
  void lose() {
    set = null;
    text = null;
  }
}
