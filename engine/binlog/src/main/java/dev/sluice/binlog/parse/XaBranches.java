package dev.sluice.binlog.parse;

import dev.sluice.binlog.BinlogEvent.Rows;
import dev.sluice.binlog.rows.BinlogRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of XA transactions whose outcome is still to come, within one bound on memory. */
final class XaBranches {
  private static final long MAX_BYTES = 32 << 20;
  private static final int MAX_BRANCHES = 100_000;

  /** One transaction's rows: all of them, or none. */
  final class Branch {
    private List<Rows> rows = new ArrayList<>();
    private long bytes;
    private boolean complete = true;

    void hold(Rows more) {
      long size = BinlogRows.memoryOf(more);
      if (complete && heldBytes + size <= MAX_BYTES) {
        rows.add(more);
        bytes += size;
        heldBytes += size;
      } else {
        discard();
      }
    }

    void discard() {
      heldBytes -= bytes;
      bytes = 0;
      rows = List.of();
      complete = false;
    }

    boolean complete() {
      return complete;
    }

    List<Rows> rows() {
      return rows;
    }
  }

  private final Map<String, Branch> prepared = new HashMap<>();
  private long heldBytes;

  Branch open() {
    return new Branch();
  }

  void keep(String xid, Branch branch) {
    remove(xid).discard();
    if (prepared.size() < MAX_BRANCHES) {
      prepared.put(xid, branch);
    } else {
      branch.discard();
    }
  }

  /** The branch of this id, which is an incomplete one if it was not kept. */
  Branch remove(String xid) {
    Branch branch = prepared.remove(xid);
    if (branch == null) {
      branch = new Branch();
      branch.discard();
    }
    return branch;
  }
}
