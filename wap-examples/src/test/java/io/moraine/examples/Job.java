package io.moraine.examples;

/** What Spark can do to one region of {@link Orders}, leaving the other's files alone. */
enum Job {
  UPDATE("UPDATE orders SET cents = cents + 1 WHERE id = {base} + 1"),
  DELETE("DELETE FROM orders WHERE id = {base} + 2"),
  REWRITE_DELETES(
      """
      CALL system.rewrite_position_delete_files(
        table => '{table}', options => map('rewrite-all', 'true'))
      """),
  MERGE(
      """
      MERGE INTO orders USING (VALUES ({base} + 5), ({base} + 6), ({base} + 9) AS t(id)) new
      ON orders.id = new.id AND orders.region = '{region}'
      WHEN MATCHED AND new.id = {base} + 6 THEN DELETE
      WHEN MATCHED THEN UPDATE SET cents = 55
      WHEN NOT MATCHED THEN INSERT (id, region, cents) VALUES (new.id, '{region}', 99)
      """),
  INSERT("INSERT INTO orders VALUES ({base} + 0, '{region}', 1)"),
  REWRITE_MANIFESTS("CALL system.rewrite_manifests('{table}')"),
  COMPACT(
      """
      CALL system.rewrite_data_files(table => '{table}', where => 'region = "{region}"',
        options => map('rewrite-all', 'true'))
      """),
  OVERWRITE(
      "INSERT INTO orders REPLACE WHERE region = '{region}' VALUES ({base} + 3, '{region}', 3)");

  private final String template;

  Job(String template) {
    this.template = template;
  }

  String north(Lake lake) {
    return statement(lake, "north", 0);
  }

  String south(Lake lake) {
    return statement(lake, "south", 10);
  }

  boolean addsRows() {
    return this == INSERT || updatesRows();
  }

  boolean updatesRows() {
    return this == UPDATE || this == MERGE || this == OVERWRITE;
  }

  private String statement(Lake lake, String region, int base) {
    return template
        .replace("{table}", "lake." + lake.namespace() + ".orders")
        .replace("{region}", region)
        .replace("{base}", String.valueOf(base));
  }
}
