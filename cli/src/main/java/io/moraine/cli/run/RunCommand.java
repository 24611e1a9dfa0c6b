package io.moraine.cli.run;

import io.moraine.cli.audit.JunitOption;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.iceberg.StorageOptions;
import io.moraine.cli.merge.Publish;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code moraine run}. */
@Command(
    name = "run",
    header = "Run a job on a new branch, and publish it if it and the checks pass.",
    customSynopsis = "[--into BRANCH] [OPTIONS] -- COMMAND...",
    description = {
      "The job's environment points Moraine's CLI, PyIceberg and a Spark that is set up for it at"
          + " the branch. When the job exits with 0, the branch is audited, merged and deleted.",
      "Otherwise nothing is merged and the branch stays. The exit code is 1 if the job fails or"
          + " makes no commit, 3 for a conflict, 4 for a failed check, and 128 plus the signal's"
          + " number after an interrupt. With --json the job's output goes to standard error."
    },
    footer = {
      "moraine run -- python etl.py",
      "# The job calls load_catalog(\"lake\")",
      "moraine run --into main --catalog lake -m 'Nightly load' -- python etl.py",
      "# No shell is involved unless you name one",
      "moraine run -- sh -c 'moraine load s.a a.csv && moraine load s.b b.csv'"
    })
public final class RunCommand implements Subcommand {
  private static final char UNDECODABLE = 0xFFFD;

  @Parameters(paramLabel = "WORD")
  List<String> command = new ArrayList<>();

  @Option(
      names = "--into",
      paramLabel = "BRANCH",
      description = "The target, at which the job's branch starts. Default: the current ref.")
  @Nullable String into;

  @Option(
      names = "--catalog",
      paramLabel = "NAME",
      description =
          "The PyIceberg catalog to point at the branch. Repeatable. Default: the one that"
              + " load_catalog() gives without a name.")
  List<String> catalogs = new ArrayList<>();

  @Option(
      names = "--branch",
      paramLabel = "NAME",
      description = "The name of the new branch. Default: run/ with the time and random digits.")
  @Nullable String branch;

  @Mixin MessageOption message = new MessageOption();
  @Mixin JunitOption junit = new JunitOption();
  @Mixin StorageOptions storage = new StorageOptions();

  @Spec CommandSpec spec = CommandSpec.create();

  @Override
  public void run(Context context) {
    checkCommand();
    var environment = new JobEnvironment(context, catalogs);
    junit.prepare();
    String source = branch == null ? newName() : branch;
    String target = context.revision(into);
    new Run(context, source, target)
        .perform(
            new Job(command, environment.on(source), context.output()),
            () -> Publish.branch(context, source, target, message.text(), storage, junit));
  }

  /** Without the dashes, an option that was meant for the job could be taken as one of ours. */
  private void checkCommand() {
    List<String> typed = spec.root().commandLine().getParseResult().originalArgs();
    int dashes = typed.indexOf("--");
    if (command.isEmpty() || dashes < 0 || command.size() != typed.size() - dashes - 1) {
      throw Failure.usage(
          "Give the command to run after --", "For example: moraine run -- python etl.py");
    }
    if (command.stream().anyMatch(word -> word.indexOf(UNDECODABLE) >= 0)) {
      throw Failure.usage(
          "The command has a word that is not UTF-8, which would not reach the job as it is",
          "Pass that word in an environment variable, or put the command in a script.");
    }
  }

  private static String newName() {
    return "run/"
        + DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-")
            .format(Instant.now().atOffset(ZoneOffset.UTC))
        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt(), 6);
  }
}
