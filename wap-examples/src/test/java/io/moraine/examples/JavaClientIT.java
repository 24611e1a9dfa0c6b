package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** Iceberg's own REST client, without an engine. */
class JavaClientIT {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));

  @LakeTest
  void aTransactionOverTwoTablesIsOneCommit(Lake lake) throws IOException {
    String branch = lake.branch("etl");
    TableIdentifier orders = TableIdentifier.of(lake.namespace(), "orders");
    TableIdentifier refunds = TableIdentifier.of(lake.namespace(), "refunds");

    try (RESTCatalog etl = lake.iceberg(branch);
        RESTCatalog main = lake.iceberg("main")) {
      etl.createTable(orders, SCHEMA);
      etl.createTable(refunds, SCHEMA);
      String before = lake.head(branch);

      etl.commitTransaction(addNote(etl, orders), addNote(etl, refunds));

      assertThat(lake.client().commit(branch).parents()).containsExactly(before);
      assertThat(main.tableExists(orders)).isFalse();
      lake.publish(branch);
      for (TableIdentifier name : List.of(orders, refunds)) {
        Table table = main.loadTable(name);
        assertThat(table.schema().findField("note")).isNotNull();
        assertThatThrownBy(table::expireSnapshots).hasMessageContaining("GC is disabled");
      }
    }
  }

  private static TableCommit addNote(RESTCatalog catalog, TableIdentifier name) {
    var change = (BaseTransaction) catalog.loadTable(name).newTransaction();
    change.updateSchema().addColumn("note", Types.StringType.get()).commit();
    return TableCommit.create(name, change.startMetadata(), change.currentMetadata());
  }
}
