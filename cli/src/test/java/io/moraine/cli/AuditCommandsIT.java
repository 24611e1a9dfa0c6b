package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

@ExtendWith(LentServers.class)
class AuditCommandsIT {
  private static final String POLICY =
      """
      branches:
        main:
          direct-writes: false
          checks:
            - {name: order-ids, table: sales.orders, unique: [id]}
            - {name: no-negatives, sql: "select * from sales.orders where amount < 0"}
            - {name: dbt, external: true}
      """;

  @TempDir static Path folder;
  private static MoraineServer server;
  private Shell shell;

  @BeforeAll
  static void borrowServer(MoraineServer lent) throws IOException {
    server = lent;
    new Shell(server.url(), folder)
        .run("load sales.orders", file("first.csv", "id,amount,note\n1,5,a\n"));
  }

  @BeforeEach
  void openShell() {
    shell = new Shell(server.url(), folder);
  }

  @Test
  void aBadBatchIsStoppedMendedAndPublished() throws Exception {
    String bad = file("bad.csv", "id,amount,note\n1,7,b\n2,-3,<\033[2J\uffff&\n");
    String junit = folder.resolve("reports/checks.xml").toString();
    shell.run("policy apply", file("typo.yaml", POLICY.replace("unique", "uniqe")));
    server.client().policies().apply(PolicyRequest.of(POLICY));
    shell.run("policy apply", file("policy.yaml", POLICY));
    shell.run("policy show");
    shell.run("load sales.orders", bad);
    shell.run("reset main~1");
    server.client().createBranch("etl", "main");
    new Shell(server.url(), folder).run("load sales.orders --ref etl", bad);
    shell.run("audit etl --junit", junit);
    Element suite =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(Path.of(junit).toFile())
            .getDocumentElement();
    shell.run("restore sales.orders --from main --ref etl");
    shell.run("load sales.orders --ref etl", file("good.csv", "id,amount,note\n2,3,c\n"));
    shell.run("merge etl");
    shell.run(
        "check report dbt --passed --preview",
        server.client().audit(MergeRequest.of("etl", "main")).preview());
    shell.run("merge etl");
    shell.run("revert main --override", "Published too early");

    Transcripts.check(
        "audit",
        shell
            .transcript()
            .replaceAll("version \\d+", "version <n>")
            .replaceAll("/\\S*junit[^/]*/", "")
            .replaceAll("[\\d.]+ K?i?B\\)", "<size>)"));
    assertThat(server.client().commit("main").properties())
        .containsEntry("override", "Published too early");
    assertThat(List.of(suite.getAttribute("tests"), suite.getAttribute("failures")))
        .containsExactly("3", "3");
    assertThat(suite.getTextContent()).contains("<\\u001b[2J");
  }

  @Test
  void sqlRunsByItselfAndCannotReadFilesOrMissingTables() throws IOException {
    server.client().policies().apply(PolicyRequest.of("branches: {}"));
    server.client().createBranch("guarded", "main");
    server.client().createBranch("job", "main");
    String rows = file("more.csv", "id,amount,note\n9,1,z\n");
    shell.run("load sales.orders --ref job", rows);
    String policy = "branches: {guarded: {checks: [{name: q, sql: \"%s\"}]}}";

    for (String sql :
        List.of("from '" + rows + "' limit 0", "from sales.none", "delete from sales.orders")) {
      server.client().policies().apply(PolicyRequest.of(policy.formatted(sql)));
      JsonNode refusal = shell.json("merge job --into guarded");
      assertThat(refusal.path("code").asText()).as(sql).isEqualTo("CHECKS_FAILED");
      assertThat(refusal.at("/checks/0/message").asText()).startsWith("The query cannot run");
    }

    server
        .client()
        .policies()
        .apply(
            PolicyRequest.of(policy.formatted("from sales.orders where id = 9 and amount <> 1")));
    assertThat(shell.json("merge job --into guarded").at("/checks/0/status").asText())
        .isEqualTo("passed");
    assertThat(shell.json("revert guarded --ref guarded").path("outcome").asText())
        .isEqualTo("applied");
  }

  @Test
  void aConflictIsAFailureInTheJunitFile() throws IOException {
    for (String branch : List.of("left", "right")) {
      server.client().createBranch(branch, "main");
      shell.run("load sales.twin --ref " + branch, file("twin.csv", "id,side\n1,x\n"));
    }
    Path junit = folder.resolve("conflict.xml");

    for (String command : List.of("audit", "merge")) {
      shell.run(command + " left --into right --junit", junit.toString());
      assertThat(junit).content().contains("failures=\"1\"", "MERGE_CONFLICT", "sales.twin: ");
    }
  }

  private static String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }
}
