package io.moraine.cli.table;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine table create}. */
@Command(
    name = "create",
    header = "Create an empty table, and its namespace if needed.",
    customSynopsis = {"TABLE DEFINITION... [OPTIONS]", "TABLE --like TABLE[@REV] [OPTIONS]"},
    description = {
      "A DEFINITION holds one column, or several with commas between them: `NAME TYPE [not null]"
          + " [default VALUE] [comment 'TEXT']`.",
      "Types go by Iceberg's or SQL's names, such as `long` or `bigint`, `string` or `varchar`,"
          + " `decimal(12,2)`, `timestamptz`, `list<int>`, `map<string, int>` and `struct<a: int>`."
    },
    footer = {
      "moraine table create web.hits 'url string, ts timestamptz' \\",
      "  --partition-by 'day(ts)' --sort-by url",
      "# The same columns and layout, in format version 3",
      "moraine table create web.new --like web.hits --property format-version=3"
    })
final class CreateCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE")
  String table = "";

  @Parameters(index = "1..*", paramLabel = "DEFINITION")
  List<String> columns = new ArrayList<>();

  @Option(
      names = "--like",
      paramLabel = "TABLE",
      description = "Take the columns, and what no other option gives, from this table.")
  @Nullable String like;

  @Mixin LayoutOptions layout = new LayoutOptions();

  @Option(
      names = "--location",
      paramLabel = "URI",
      description = "The table's folder. Default: one that the catalog allocates.")
  @Nullable String location;

  @Option(names = "--if-not-exists", description = "Do nothing if the table is already there.")
  boolean ifNotExists;

  @Mixin MessageOption message = new MessageOption();

  @Override
  public void run(Context context) {
    if (columns.isEmpty() == (like == null)) {
      throw Failure.usage(
          like == null ? "Missing the table's columns" : "--like cannot be combined with columns",
          "Give them as in 'id long not null, name string', or give --like TABLE.");
    }
    TableWriter.create(context, this);
  }
}
