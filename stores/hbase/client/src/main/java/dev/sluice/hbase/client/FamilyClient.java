package dev.sluice.hbase.client;

import dev.sluice.store.Cells;
import dev.sluice.store.RowKey;
import dev.sluice.store.RowStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.MultiRowRangeFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Reads and writes one column family over an open connection. */
final class FamilyClient implements RowStore {
  private final Connection connection;
  private final UserGroupInformation user;
  private final byte[] family;

  /** The tables that were seen to have the family. */
  private final Set<TableName> ready = new HashSet<>();

  FamilyClient(Connection connection, UserGroupInformation user, String family) {
    this.connection = connection;
    this.user = user;
    this.family = Bytes.toBytes(family);
  }

  @Override
  public void write(String name, Collection<Write> writes) {
    call(
        () -> {
          List<Put> puts = new ArrayList<>();
          List<Delete> deletes = new ArrayList<>();
          for (Write write : writes) {
            Put put = new Put(write.key().bytes(), write.stamp());
            write
                .cells()
                .values()
                .forEach((column, value) -> put.addColumn(family, Bytes.toBytes(column), value));
            if (!put.isEmpty()) {
              puts.add(put);
            }
            // A delete hides the puts of its own timestamp too.
            deletes.add(new Delete(write.key().bytes()).addFamily(family, write.stamp() - 1));
          }
          if (!hasFamily(name)) {
            create(TableName.valueOf(name));
          }
          try (Table table = open(name)) {
            // Put before deleting the older cells, so that a reader never misses a row that is
            // being replaced.
            table.put(puts);
            table.delete(deletes);
          }
          return true;
        });
  }

  @Override
  public Map<RowKey, Cells> read(String name, Collection<RowKey> keys) {
    return call(
        () -> {
          Map<RowKey, Cells> rows = new HashMap<>();
          if (hasFamily(name)) {
            try (Table table = open(name)) {
              for (Result row :
                  table.get(
                      keys.stream().map(key -> new Get(key.bytes()).addFamily(family)).toList())) {
                if (!row.isEmpty()) {
                  rows.put(RowKey.ofBytes(row.getRow()), cells(row));
                }
              }
            }
          }
          return rows;
        });
  }

  @Override
  public List<RowKey> keysAfter(String name, @Nullable RowKey after, int limit) {
    return call(
        () -> {
          Scan scan = new Scan().setFilter(new KeyOnlyFilter()).setLimit(limit);
          return keys(name, after == null ? scan : scan.withStartRow(after.bytes(), false));
        });
  }

  /** Every write leaves a delete marker just under its stamp, and a raw scan shows those. */
  @Override
  public Set<RowKey> writtenBetween(String name, Collection<RowKey> keys, long after, long upTo) {
    return call(
        () -> {
          List<MultiRowRangeFilter.RowRange> rows = new ArrayList<>();
          for (RowKey key : keys) {
            rows.add(
                new MultiRowRangeFilter.RowRange(
                    key.bytes(), true, Bytes.add(key.bytes(), new byte[1]), false));
          }
          return Set.copyOf(
              keys(
                  name,
                  new Scan()
                      .setRaw(true)
                      .readAllVersions()
                      .setTimeRange(after, upTo + 1)
                      .setFilter(
                          new FilterList(new MultiRowRangeFilter(rows), new KeyOnlyFilter()))));
        });
  }

  @Override
  public void close() {
    Calls.make(
        () -> {
          connection.close();
          return true;
        });
  }

  /** HBase's client renews only the ticket of the process's own user. */
  private <T> T call(Calls.Call<T> call) {
    return Calls.make(
        () -> {
          user.checkTGTAndReloginFromKeytab();
          return call.make();
        });
  }

  private Table open(String name) throws IOException {
    return connection.getTable(TableName.valueOf(name));
  }

  private List<RowKey> keys(String name, Scan scan) throws IOException {
    List<RowKey> keys = new ArrayList<>();
    if (hasFamily(name)) {
      try (Table table = open(name);
          ResultScanner rows = table.getScanner(scan.addFamily(family).setCacheBlocks(false))) {
        rows.forEach(row -> keys.add(RowKey.ofBytes(row.getRow())));
      }
    }
    return keys;
  }

  private Cells cells(Result row) {
    Map<String, byte[]> cells = new HashMap<>();
    row.getFamilyMap(family).forEach((column, value) -> cells.put(Bytes.toString(column), value));
    return new Cells(cells);
  }

  private boolean hasFamily(String name) throws IOException {
    TableName table = TableName.valueOf(name);
    if (!ready.contains(table)) {
      try (Admin admin = connection.getAdmin()) {
        if (admin.tableExists(table) && admin.getDescriptor(table).hasColumnFamily(family)) {
          ready.add(table);
        }
      }
    }
    return ready.contains(table);
  }

  private void create(TableName table) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      if (admin.tableExists(table)) {
        admin.addColumnFamily(table, ColumnFamilyDescriptorBuilder.of(family));
        return;
      }
      if (!List.of(admin.listNamespaces()).contains(table.getNamespaceAsString())) {
        admin.createNamespace(NamespaceDescriptor.create(table.getNamespaceAsString()).build());
      }
      admin.createTable(
          TableDescriptorBuilder.newBuilder(table)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(family))
              .build());
    }
  }
}
