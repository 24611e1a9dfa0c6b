package io.moraine.cli.admin;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.PendingFile;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineException;
import io.moraine.client.backup.BackupReader;
import io.moraine.client.backup.BackupSummary;
import io.moraine.client.backup.BadBackupException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine admin backup}. */
@Command(
    name = "backup",
    header = "Write a backup of the running catalog to a file.",
    customSynopsis = "FILE [OPTIONS]",
    description = {
      "It holds one consistent point of all refs, history, policies and records, while commits go"
          + " on. It holds no files of tables: those stay in the warehouse.",
      "The file gets its name only when it is whole. It holds the webhooks' secrets, so only you"
          + " can read it."
    },
    footer = {
      "moraine admin backup lake.backup",
      "moraine admin backup /backups/latest.backup --force"
    })
final class BackupCommand implements Subcommand {
  @Parameters(paramLabel = "FILE")
  String name = "";

  @Option(
      names = {"-f", "--force"},
      description = "Replace FILE if it exists, once the new backup is whole.")
  boolean force;

  record Result(String file, Instant time, long bytes, long records, long rows, String warehouse) {}

  @Override
  public void run(Context context) {
    if (name.isBlank() || name.equals("-")) {
      throw Failure.usage(
          "A backup needs the name of a file", "It is checked there before it counts as written.");
    }
    Path target = Path.of(name);
    BackupSummary backup;
    try (PendingFile file = PendingFile.forOwnerOnly(target)) {
      if (!force && Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
        throw new FileAlreadyExistsException(name);
      }
      backup = download(context, file.path());
      if (force) {
        file.publishReplacing();
      } else {
        file.publish();
      }
    } catch (IOException e) {
      throw explain(e);
    }
    print(context.output(), backup);
  }

  private static BackupSummary download(Context context, Path file) throws IOException {
    try (OutputStream out = new Progress(Files.newOutputStream(file), context.output())) {
      context.client().backup(out);
    } catch (MoraineException e) {
      if (Files.size(file) > 0) {
        // A server that fails on the way ends the stream with its reason.
        check(file);
      }
      throw e;
    }
    context.output().progress("Checking the backup");
    return check(file);
  }

  private static BackupSummary check(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new BackupReader(in).check();
    }
  }

  private Failure explain(IOException e) {
    if (e instanceof BadBackupException bad) {
      return new Failure(
          "BACKUP_FAILED",
          "The server's answer is no usable backup: " + bad.getMessage(),
          "Nothing was written to " + name + ". " + nextStep(bad));
    }
    if (e instanceof FileAlreadyExistsException) {
      return new Failure(
          "FILE_EXISTS", name + " exists already", "Choose another name, or add --force.");
    }
    String reason =
        e instanceof AccessDeniedException
            ? "permission denied"
            : e instanceof FileSystemException known ? known.getReason() : e.getMessage();
    return new Failure("STORAGE_FAILURE", "Cannot write " + name + ": " + reason, null);
  }

  private static String nextStep(BadBackupException bad) {
    return switch (bad.reason()) {
      case FOREIGN -> "Check that the URL is that of a Moraine server.";
      case NEWER -> "Upgrade this CLI.";
      case TRUNCATED, DAMAGED, ABANDONED -> "See the server's log, and try again.";
    };
  }

  private void print(Output output, BackupSummary backup) {
    Instant time = backup.header().time();
    String warehouse = backup.header().warehouse();
    output.result(
        new Result(name, time, backup.bytes(), backup.records(), backup.rows(), warehouse),
        () -> {
          output.line(
              "Backed up the catalog of ",
              Words.time(time),
              " to ",
              name,
              " (%s: %s, %s)"
                  .formatted(
                      Words.bytes(backup.bytes()),
                      Words.count(backup.records(), "record"),
                      Words.count(backup.rows(), "row")));
          output.line("The files of tables are not in it. They are in ", warehouse);
        });
  }

  /** Shows how much has come. */
  private static final class Progress extends FilterOutputStream {
    private static final int STEP_BITS = 22;

    private final Output output;
    private long bytes;

    Progress(OutputStream file, Output output) {
      super(file);
      this.output = output;
    }

    @Override
    public void write(byte[] chunk, int offset, int length) throws IOException {
      out.write(chunk, offset, length);
      long before = bytes;
      bytes += length;
      if (before >> STEP_BITS != bytes >> STEP_BITS) {
        output.progress("Received ", Words.bytes(bytes));
      }
    }
  }
}
