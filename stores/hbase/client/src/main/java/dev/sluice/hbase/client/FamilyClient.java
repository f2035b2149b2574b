package dev.sluice.hbase.client;

import dev.sluice.store.Cells;
import dev.sluice.store.Rejection;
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
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes one column family. A write's stamp is its HBase timestamp, so the latest wins in
 * any order.
 */
final class FamilyClient implements RowStore {
  private static final int KEYS_AT_ONCE = 500;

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
  public Map<RowKey, Rejection> write(String name, Map<RowKey, Cells> rows, long stamp) {
    return call(
        () -> {
          List<Put> puts = new ArrayList<>();
          List<Delete> deletes = new ArrayList<>();
          for (Map.Entry<RowKey, Cells> row : rows.entrySet()) {
            Put put = new Put(row.getKey().bytes(), stamp);
            row.getValue()
                .values()
                .forEach((column, value) -> put.addColumn(family, Bytes.toBytes(column), value));
            if (!put.isEmpty()) {
              puts.add(put);
            }
            // A delete hides the puts of its own timestamp too.
            deletes.add(new Delete(row.getKey().bytes()).addFamily(family, stamp - 1));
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
          return Map.of();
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
  public void scanKeys(String name, KeyVisitor visitor) {
    List<RowKey> keys = keysAfter(name, null);
    while (!keys.isEmpty() && visitor.visit(keys)) {
      keys = keysAfter(name, keys.get(keys.size() - 1));
    }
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

  private List<RowKey> keysAfter(String name, @Nullable RowKey after) {
    return call(
        () -> {
          Scan scan = new Scan().setFilter(new KeyOnlyFilter()).setLimit(KEYS_AT_ONCE);
          return keys(name, after == null ? scan : scan.withStartRow(after.bytes(), false));
        });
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
