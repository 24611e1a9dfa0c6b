package io.moraine.cli.table;

import io.moraine.cli.command.PropertyText;
import io.moraine.format.ddl.TableLayout;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that lay out a new table. */
public final class LayoutOptions {
  @Option(
      names = "--partition-by",
      paramLabel = "EXPR",
      description =
          "Partition by a column, or by year(C), month(C), day(C), hour(C), bucket(N, C) or"
              + " truncate(N, C). Repeatable.")
  List<String> partitionBy = new ArrayList<>();

  @Option(
      names = "--sort-by",
      paramLabel = "EXPR",
      description =
          "Sort by a column or transform, then optionally asc or desc, and nulls first or nulls"
              + " last. Repeatable.")
  List<String> sortBy = new ArrayList<>();

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description = "An identifier field, which is also made required. Repeatable.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--property",
      paramLabel = "KEY=VALUE",
      description = "A table property, such as format-version=3. Repeatable.")
  List<String> properties = new ArrayList<>();

  public TableLayout layout() {
    return new TableLayout(partitionBy, sortBy, key, PropertyText.parse("--property", properties));
  }
}
