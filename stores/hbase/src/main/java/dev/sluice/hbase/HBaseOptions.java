package dev.sluice.hbase;

import java.util.List;

/**
 * What an entry that writes HBase has beyond its table's name.
 *
 * @param access the cluster
 * @param family the column family, which is Sluice's alone
 * @param cells the source columns that are written besides the key, or none for all
 */
public record HBaseOptions(HBaseAccess access, String family, List<String> cells) {}
