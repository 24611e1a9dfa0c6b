package io.moraine.examples;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.Policy;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.RefType;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/**
 * Writes an order and its lines in one commit, with Iceberg's Java client, and publishes them to a
 * branch that takes no line without its order.
 */
public final class OrdersAndLines {
  /** Stands in for main, so that the policy binds none of the catalog's other users. */
  static final String PUBLISHED = "java-shop/published";

  private static final String AUTHOR = "checkout";
  private static final String POLICY =
      """
      branches:
        java-shop/published:
          direct-writes: false
          checks:
            - {name: order-ids, table: java_shop.orders, unique: [id]}
            - name: lines-have-orders
              table: java_shop.order_lines
              references: {columns: [order_id], table: java_shop.orders, to: [id]}
      """;

  private static final TableIdentifier ORDERS = TableIdentifier.of("java_shop", "orders");
  private static final TableIdentifier LINES = TableIdentifier.of("java_shop", "order_lines");
  private static final Schema ORDER =
      new Schema(
          Types.NestedField.required(1, "id", Types.StringType.get()),
          Types.NestedField.required(2, "customer", Types.StringType.get()));
  private static final Schema LINE =
      new Schema(
          Types.NestedField.required(1, "order_id", Types.StringType.get()),
          Types.NestedField.required(2, "product", Types.StringType.get()));

  private final URI url;
  private final MoraineClient moraine;

  OrdersAndLines(URI url) {
    this.url = url;
    moraine = MoraineClient.builder(url).author(AUTHOR).build();
  }

  /** Takes the server's URL. */
  public static void main(String[] args) throws IOException {
    if (args.length != 1) {
      System.err.println("usage: OrdersAndLines URL");
      System.exit(2);
    }
    new OrdersAndLines(URI.create(args[0])).run(UUID.randomUUID().toString().substring(0, 6));
  }

  /** Publishes a sound order, and tries one whose second line names an order that is not there. */
  void run(String prefix) throws IOException {
    setUp();
    String sound = prefix + "-1";
    publish(write(sound, order(sound, "Ada"), List.of(line(sound, "tea"), line(sound, "cups"))));
    String flawed = prefix + "-2";
    publish(
        write(flawed, order(flawed, "Bo"), List.of(line(flawed, "jam"), line("lost", "bread"))));
  }

  /** Returns a new branch with one commit, which holds both tables' rows. */
  private String write(String id, Record order, List<Record> lines) throws IOException {
    String branch = moraine.createBranch("java-shop/order-" + id, PUBLISHED).name();
    try (RESTCatalog catalog = catalog(branch)) {
      catalog.commitTransaction(
          stageAppend(catalog, ORDERS, List.of(order)), stageAppend(catalog, LINES, lines));
    }
    System.out.printf("Wrote the order %s and its %d lines in one commit%n", id, lines.size());
    return branch;
  }

  /** Writes the files of an append, and leaves its commit to the caller. */
  private static TableCommit stageAppend(
      RESTCatalog catalog, TableIdentifier name, List<Record> rows) throws IOException {
    Table table = catalog.loadTable(name);
    OutputFileFactory files = OutputFileFactory.builderFor(table, 0, 0).build();
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(files.newOutputFile(), table.spec(), null);
    try (writer) {
      writer.write(rows);
    }
    var staged = (BaseTransaction) table.newTransaction();
    staged.newAppend().appendFile(writer.toDataFile()).commit();
    return TableCommit.create(name, staged.startMetadata(), staged.currentMetadata());
  }

  private void publish(String branch) {
    try {
      MergeResult merge = moraine.merge(MergeRequest.of(branch, PUBLISHED));
      moraine.deleteRef(RefType.BRANCH, branch, merge.source());
      System.out.println("  published as " + merge.commit());
    } catch (MoraineException e) {
      if (e.checks().isEmpty()) {
        throw e;
      }
      for (CheckResult check : e.checks()) {
        if (check.status().blocks()) {
          System.out.printf(
              "  refused by %s: %s %s%n", check.name(), check.message(), check.rows());
        }
      }
      System.out.println("  neither table changed; inspect " + branch);
    }
  }

  private void setUp() throws IOException {
    Policy current = moraine.policies().get();
    if (current.text().equals(POLICY)) {
      return;
    }
    if (!current.text().isBlank()) {
      throw new IllegalStateException(
          "This catalog has a policy, which the example would replace. Give it another server.");
    }
    if (MoraineClient.all(moraine::refs).noneMatch(ref -> ref.name().equals(PUBLISHED))) {
      moraine.createBranch(PUBLISHED, "main");
    }
    try (RESTCatalog catalog = catalog(PUBLISHED)) {
      if (!catalog.namespaceExists(ORDERS.namespace())) {
        catalog.createNamespace(ORDERS.namespace());
      }
      if (!catalog.tableExists(ORDERS)) {
        catalog.createTable(ORDERS, ORDER);
      }
      if (!catalog.tableExists(LINES)) {
        catalog.createTable(LINES, LINE);
      }
    }
    moraine
        .policies()
        .apply(new PolicyRequest(POLICY, "Protect " + PUBLISHED, current.version(), null));
  }

  private RESTCatalog catalog(String revision) {
    RESTCatalog catalog = new RESTCatalog();
    catalog.setConf(new Configuration());
    catalog.initialize(
        "lake",
        Map.of(
            "uri", url.resolve("/iceberg").toString(),
            "warehouse", revision,
            "header.X-Moraine-Author", AUTHOR));
    return catalog;
  }

  private static Record order(String id, String customer) {
    return GenericRecord.create(ORDER).copy("id", id, "customer", customer);
  }

  private static Record line(String orderId, String product) {
    return GenericRecord.create(LINE).copy("order_id", orderId, "product", product);
  }
}
