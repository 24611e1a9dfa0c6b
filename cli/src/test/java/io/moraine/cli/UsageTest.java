package io.moraine.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.Exit;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the CLI does without a server. */
class UsageTest {
  @TempDir Path state;
  private Shell shell;

  @BeforeEach
  void open() {
    shell = Shell.withoutServer(state);
  }

  @Test
  void explainsAWrongCommandLine() {
    shell.run("stauts");
    shell.run("checkout main");
    shell.run("frobnicate --help");
    shell.run("help marge");
    shell.run("table crate");
    shell.run("table altre --help");
    shell.run("help namespace dorp");
    shell.run("table list");
    shell.run("clone a.b a.c");
    shell.run("table alter a.b --wdien x=long");
    shell.run("table rename a.b");
    shell.run("log --grpah");
    shell.run("log -n many");
    shell.run("merge");
    shell.run("merge etl --into");
    shell.run("describe a b");
    shell.run("branch -d");
    shell.run("completion fish");
    shell.run("status");
    shell.run("status --url localhost:1");
    shell.run("tables --url http://localhost:1 --ref", "");
    shell.run("--json merge");

    Transcripts.check("usage", shell.transcript());
  }

  @Test
  void showsHelp() {
    assertThat(shell.run("help merge")).isEqualTo(shell.run("merge --help"));
    assertThat(shell.run("help table alter")).isEqualTo(shell.run("table alter --help"));
    assertThat(shell.run("help table")).isEqualTo(shell.run("table"));
    assertThat(shell.run("help")).isEqualTo(shell.run("-h"));
    assertThat(shell.run("--json").out()).contains("  serve ", "  demo ").doesNotContain("__");
  }

  @Test
  void takesAnAtSignAsText() throws IOException {
    Path file = Files.writeString(state.resolve("arguments"), "--version");

    assertThat(shell.run("@" + file).err()).startsWith("error: Unknown command '@");
  }

  @Test
  void doesNotRepeatABadToken() {
    Exit exit = shell.export("MORAINE_TOKEN", "se cret").run("status --url http://localhost:1");

    assertThat(exit.code()).isEqualTo(2);
    assertThat(exit.err()).contains("MORAINE_TOKEN").doesNotContain("cret");
  }

  @Test
  void completesCommandsAndOptions() {
    assertThat(shell.run("__complete -- --json s").out())
        .isEqualTo("serve\nstatus\nswitch\nsql\nshow\n");
    assertThat(shell.run("__complete -- merge etl --d").out()).isEqualTo("--delete\n--dry-run\n");
    assertThat(shell.run("__complete -- table c").out()).isEqualTo("create\nclone\n");
    assertThat(shell.run("__complete -- help namespace d").out()).isEqualTo("describe\ndrop\n");
    assertThat(shell.run("__complete -- table alter t --re").out())
        .isEqualTo("--ref\n--rename\n--required\n");
    assertThat(shell.run("__complete -- help re").out())
        .isEqualTo("revert\nrebase\nrestore\nreset\nreflog\n");
    assertThat(shell.run("__complete -- rebase main --isolation s").out()).isEqualTo("snapshot\n");
  }

  @Test
  void endsQuietlyOnAClosedPipe() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    var err = new ByteArrayOutputStream();

    try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
      assertThat(shell.run(List.of("help"), out, err)).isZero();
    }
    assertThat(err.toString(UTF_8)).isEmpty();
  }

  @Test
  void failsWhenOutputIsLostForAnotherReason() throws IOException {
    OutputStream closed = OutputStream.nullOutputStream();
    closed.close();
    var err = new ByteArrayOutputStream();

    assertThat(shell.run(List.of("help"), closed, err)).isEqualTo(1);
    assertThat(err.toString(UTF_8)).isEqualTo("error: Cannot write the output: Stream closed\n");
  }

  @Test
  void theRehearsalFailsOnlyWhereItMeansTo() throws IOException {
    assertThat(
            Rehearsal.rehearse(Rehearsal.Part.API, state, OutputStream.nullOutputStream()).values())
        .filteredOn(code -> code != 0)
        .containsExactly(1, 2);
  }

  @Test
  void theRehearsalOfDataCommandsSucceeds() throws IOException {
    var errors = new ByteArrayOutputStream();
    Map<String, Integer> exitCodes = Rehearsal.rehearse(Rehearsal.Part.DATA, state, errors);

    assertThat(exitCodes.values()).as("%s%n%s", exitCodes, errors).containsOnly(0);
  }
}
