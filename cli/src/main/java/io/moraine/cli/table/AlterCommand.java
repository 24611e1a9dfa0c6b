package io.moraine.cli.table;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.format.ddl.TableEdit;
import io.moraine.format.ddl.TableEdit.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code moraine table alter}. */
@Command(
    name = "alter",
    header = "Change a table's columns, layout or properties.",
    customSynopsis = "TABLE EDIT... [OPTIONS]",
    description = {
      "Edits apply in the order typed, as one commit, and each may be repeated. No file is"
          + " rewritten, so an edit that could make an existing row wrong is refused.",
      "A nested field goes by its path, such as `address.city`. A PLACE is `first`, `last`, `before"
          + " COLUMN` or `after COLUMN`. `--partition-by`, `--sort-by` and `--key` replace what the"
          + " table has, and take `none`."
    },
    footer = {
      "moraine table alter sales.orders --add 'note string after id' --drop fax",
      "moraine table alter sales.orders --rename qty=quantity --widen quantity=long",
      "# Partition new files by day; those that exist stay as they are",
      "moraine table alter sales.orders --partition-by 'day(ts)'"
    })
final class AlterCommand implements Subcommand {
  @Spec @Nullable CommandSpec spec;

  @Parameters(paramLabel = "TABLE")
  String table = "";

  @Option(
      names = "--add",
      paramLabel = "DEFINITION",
      description = "Add a column, as for `table create`, then optionally its PLACE.")
  List<String> add = new ArrayList<>();

  @Option(names = "--drop", paramLabel = "COLUMN", description = "Drop a column.")
  List<String> drop = new ArrayList<>();

  @Option(names = "--rename", paramLabel = "COLUMN=NAME", description = "Rename a column.")
  List<String> rename = new ArrayList<>();

  @Option(names = "--move", paramLabel = "'COLUMN PLACE'", description = "Reorder a column.")
  List<String> move = new ArrayList<>();

  @Option(
      names = "--widen",
      paramLabel = "COLUMN=TYPE",
      description = "Widen int to long, float to double, or a decimal's precision.")
  List<String> widen = new ArrayList<>();

  @Option(names = "--optional", paramLabel = "COLUMN", description = "Allow nulls in a column.")
  List<String> optional = new ArrayList<>();

  @Option(
      names = "--required",
      paramLabel = "COLUMN",
      description = "Forbid nulls, if the files' null counts show that there are none.")
  List<String> required = new ArrayList<>();

  @Option(
      names = "--comment",
      paramLabel = "COLUMN=TEXT",
      description = "Set a column's comment. Empty text removes it.")
  List<String> comment = new ArrayList<>();

  @Option(
      names = "--default",
      paramLabel = "COLUMN=VALUE",
      description = "Set the default for new rows. Needs format version 3.")
  List<String> setDefault = new ArrayList<>();

  @Option(
      names = "--drop-default",
      paramLabel = "COLUMN",
      description = "Remove the default for new rows.")
  List<String> dropDefault = new ArrayList<>();

  @Option(
      names = "--partition-by",
      paramLabel = "EXPR",
      description = "Partition new files by this, as for `table create`.")
  List<String> partitionBy = new ArrayList<>();

  @Option(
      names = "--sort-by",
      paramLabel = "EXPR",
      description = "Sort new files by this, as for `table create`.")
  List<String> sortBy = new ArrayList<>();

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description =
          "An identifier field. It is made required as by `--required`; rows are not checked for"
              + " duplicates.")
  List<String> key = new ArrayList<>();

  @Option(
      names = "--property",
      paramLabel = "KEY=VALUE",
      description = "Set a property, or upgrade with format-version=3.")
  List<String> set = new ArrayList<>();

  @Option(names = "--unset", paramLabel = "KEY", description = "Remove a property.")
  List<String> unset = new ArrayList<>();

  @Mixin MessageOption message = new MessageOption();
  @Mixin StorageOptions storage = new StorageOptions();

  @Override
  public void run(Context context) {
    List<TableEdit> edits = editsAsTyped();
    if (edits.isEmpty()) {
      throw Failure.usage(
          "Missing an edit, such as --add or --partition-by", "See `moraine table alter --help`.");
    }
    TableWriter.alter(context, this, edits);
  }

  private List<TableEdit> editsAsTyped() {
    Map<String, Deque<TableEdit>> byOption =
        Map.ofEntries(
            edits("--add", Kind.ADD, add),
            edits("--drop", Kind.DROP, drop),
            edits("--rename", Kind.RENAME, rename),
            edits("--move", Kind.MOVE, move),
            edits("--widen", Kind.WIDEN, widen),
            edits("--optional", Kind.OPTIONAL, optional),
            edits("--required", Kind.REQUIRED, required),
            edits("--comment", Kind.COMMENT, comment),
            edits("--default", Kind.DEFAULT, setDefault),
            edits("--drop-default", Kind.DROP_DEFAULT, dropDefault),
            edits("--partition-by", Kind.PARTITION_BY, partitionBy),
            edits("--sort-by", Kind.SORT_BY, sortBy),
            edits("--key", Kind.KEY, key),
            edits("--property", Kind.SET, set),
            edits("--unset", Kind.UNSET, unset));
    return requireNonNull(spec).commandLine().getParseResult().matchedOptions().stream()
        .map(OptionSpec::longestName)
        .flatMap(option -> Stream.ofNullable(byOption.get(option)))
        .map(Deque::remove)
        .toList();
  }

  private static Map.Entry<String, Deque<TableEdit>> edits(
      String option, Kind kind, List<String> texts) {
    return Map.entry(
        option, new ArrayDeque<>(texts.stream().map(text -> new TableEdit(kind, text)).toList()));
  }
}
