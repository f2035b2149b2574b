package dev.sluice.hbase;

import dev.sluice.store.RowStore;

/** The way into HBase's client, which {@link HBaseLibrary} finds by {@code ServiceLoader}. */
public interface Connector {
  /** Reads and writes one column family. The access has no variables left. */
  RowStore connect(HBaseAccess access, String family);
}
