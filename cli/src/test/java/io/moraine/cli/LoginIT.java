package io.moraine.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Programs;
import io.moraine.testkit.Project;
import io.moraine.testkit.Secured;
import io.moraine.testkit.SelfSigned;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** A server with tokens and TLS, used through a login. */
@Isolated("It replaces standard input")
class LoginIT {
  private static final String POLICY =
      """
      branches:
        team:
          checks:
            - {name: pay, sql: "select * from hr.pay where id < 0"}
      """;

  @TempDir static Path folder;
  private static MoraineServer server;
  private static SelfSigned tls;

  @TempDir Path state;
  private Shell shell;

  @BeforeAll
  static void start() {
    tls = SelfSigned.create(folder, "EC");
    server =
        Secured.withTokens(MoraineServer.builder(folder.resolve("data")))
            .flags("--tls-cert", tls.certificate().toString(), "--tls-key", tls.key().toString())
            .start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void signIn() {
    shell = new Shell(server.url(), state);
    assertThat(login(Secured.ADMIN_TOKEN + "\n").out()).endsWith(" as admin\n");
    shell.transcript();
  }

  @Test
  void administersPrincipalsRolesTokensAndGrants() {
    shell.run("principal create report");
    shell.run("principal create analyst --user");
    shell.run("grant give read --role analysts --refs main --namespace sales");
    shell.run("grant give write --principal report --refs reports/*");
    shell.run("grant give own --principal report --refs main");
    shell.run("grant give read --refs main");
    shell.run("role assign analysts report");
    shell.run("role list");
    shell.run("token create report --expires-in month");
    String secret = shell.run("token create report --description dashboard").out().strip();
    shell.run("token list report");
    shell.run("grant list --role analysts");
    shell.export("MORAINE_TOKEN", secret).run("whoami");
    shell.run("principal list");
    shell.export("MORAINE_TOKEN", "").run("audit-log --principal report --since 1h");
    shell.run("role unassign analysts report");
    shell.run("token revoke 1");
    shell.run("principal remove report");
    shell.run("audit-log --kind administration -n 2");
    Transcripts.check(
        "access",
        shell
            .transcript()
            .replace(secret, "<secret>")
            .replaceAll("(?m)(?<=^|[Gg]rant |Created token )\\d+(?=  |:| of)", "N"));
  }

  @Test
  void aLoginIsPrivateCheckedAndForgotten() throws IOException {
    try (Stream<Path> files = Files.list(state.resolve("moraine/logins"))) {
      assertThat(Files.getPosixFilePermissions(files.findFirst().orElseThrow()))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
    assertThat(login("mistyped").err()).contains("not valid").doesNotContain("mistyped\n");
    assertThat(shell.run("token print").out()).isEqualTo(Secured.ADMIN_TOKEN + "\n");
    assertThat(shell.run("__complete -- grant give read --principal adm").out())
        .isEqualTo("admin\n");
    assertThat(shell.run("status --url http://127.0.0.1:" + server.port()).code()).isEqualTo(1);

    assertThat(shell.run("logout").out()).startsWith("Signed out");
    assertThat(shell.run("status").err()).contains("MORAINE_CA_FILE");
    assertThat(shell.export("MORAINE_CA_FILE", tls.certificate().toString()).run("status").err())
        .contains("needs a token", "moraine login");
  }

  @Test
  void icebergCommandsJobsAndPythonUseTheLogin() throws IOException {
    Path python = Programs.requirePython("pyiceberg", "pyarrow");
    Path rows = Files.writeString(state.resolve("rows.csv"), "id\n1\n");
    assertThat(shell.run("load shop.orders " + rows).code()).as(shell::transcript).isZero();
    shell.run("principal create nightly");
    shell.run("grant give read --principal nightly --refs main");
    String secret = shell.run("token create nightly").out().strip();
    String job =
        """
        import os, pyarrow as pa, moraine
        from pyiceberg.catalog import load_catalog
        load_catalog().load_table("shop.orders").append(pa.table({"id": [2]}))
        ca = os.environ.pop("REQUESTS_CA_BUNDLE")
        lake = moraine.Moraine()
        lake.catalog().load_table("shop.orders").append(pa.table({"id": [3]}))
        reader = load_catalog("other", uri=os.environ["MORAINE_ICEBERG_URI"], credential=os.environ["CREDENTIAL"], ssl={"cabundle": ca})
        assert len(reader.load_table("shop.orders").scan().to_arrow()) == 1
        """;
    Path script = Files.writeString(state.resolve("job.py"), job);
    shell
        .export("PYTHONPATH", Project.root().resolve("catalog-api/python/src").toString())
        .export("PYTHONDONTWRITEBYTECODE", "1")
        .export("AWS_EC2_METADATA_DISABLED", "true")
        .export("CREDENTIAL", "nightly:" + secret);

    assertThat(shell.run("run -- " + python + " " + script).code()).as(shell::transcript).isZero();
    assertThat(shell.run("cat shop.orders --format csv").out().lines())
        .containsExactlyInAnyOrder("id", "1", "2", "3");
    assertThat(shell.json("log").findValuesAsText("author")).containsOnly("admin", "moraine");
  }

  @Test
  void aPrincipalOfOneNamespaceWorksThereAndReportsNothingItCannotRead() throws IOException {
    Path rows = Files.writeString(state.resolve("rows.csv"), "id\n1\n");
    Path policy = Files.writeString(state.resolve("policy.yaml"), POLICY);
    for (String line :
        List.of(
            "switch -c team",
            "load db.t " + rows,
            "load hr.pay " + rows,
            "principal create dev",
            "grant give read --principal dev --refs main --namespace db",
            "grant give merge --principal dev --refs team --namespace db",
            "grant give write --principal dev --refs dev/* --namespace db")) {
      assertThat(shell.run(line).code()).as(shell::transcript).isZero();
    }
    shell.export("MORAINE_TOKEN", shell.run("token create dev").out().strip());
    for (String line :
        List.of(
            "status",
            "switch -c dev/1",
            "load db.t " + rows,
            "status",
            "log",
            "show HEAD",
            "cat db.t",
            "merge dev/1 --into team")) {
      assertThat(shell.run(line).code()).as(shell::transcript).isZero();
    }
    assertThat(shell.run("sql --format csv", "select count(*) n from db.t").out())
        .as(shell::transcript)
        .isEqualTo("n\n2\n");
    assertThat(shell.json("namespace create db.more").at("/commit/author").asText())
        .as(shell::transcript)
        .isEqualTo("dev");

    assertThat(shell.run("run --into team --branch dev/2 -- true").err())
        .as(shell::transcript)
        .contains("no commit");

    Shell admin = new Shell(server.url(), state);
    admin.run("grant give report --principal dev --refs team --namespace db");
    assertThat(admin.run("policy apply " + policy).code()).as(admin::transcript).isZero();
    shell.run("load db.t " + rows);
    Exit audit = shell.run("audit dev/1 --into team");
    assertThat(audit.code()).as(shell::transcript).isEqualTo(1);
    assertThat(audit.err()).contains("dev lacks");
  }

  private Exit login(String input) {
    InputStream original = System.in;
    System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
    try {
      return shell.run("login --ca " + tls.certificate());
    } finally {
      System.setIn(original);
    }
  }
}
