package io.moraine.server.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.AuditFilter;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

/** One server with {@code --auth token} for three groups of tests, as a start takes seconds. */
class TokensIT {
  @TempDir static Path data;
  private static MoraineServer running;

  @BeforeAll
  static void start() {
    running =
        Secured.withTokens(MoraineServer.builder(data))
            .flags("--keep-audit-events", "" + AuditLogCases.KEPT)
            .start();
  }

  @AfterAll
  static void noSecretWasKeptOrShown() throws IOException {
    try {
      MoraineClient admin = Secured.admin(running);
      String log =
          MoraineClient.all(page -> admin.access().auditLog(AuditFilter.ALL, page))
              .toList()
              .toString();
      var backup = new ByteArrayOutputStream();
      admin.backup(backup);
      Exit exit = running.stop();
      for (String text : List.of(log, exit.out() + exit.err(), backup.toString(UTF_8))) {
        assertThat(text).doesNotContain(Secured.ADMIN_TOKEN).doesNotContainPattern("mrna?_\\w");
      }
    } finally {
      running.close();
    }
  }

  @Nested
  class OfSignIn extends SignInCases {
    OfSignIn() {
      super(running);
    }
  }

  @Nested
  class OfGrants extends GrantCases {
    OfGrants() {
      super(running);
    }
  }

  @Nested
  class OfAuditLog extends AuditLogCases {
    OfAuditLog() {
      super(running);
    }
  }
}
