package io.moraine.server.identity;

import io.moraine.client.api.AuditEvent;
import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.AuditKind;
import io.moraine.client.api.PageRequest;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.Grant;
import io.moraine.client.api.Privilege;
import io.moraine.client.api.Token;
import io.moraine.client.api.Principal;
import io.moraine.client.api.Identity;
import java.nio.file.Path;

class FirstStartIT {
  private static final Pattern PRINTED = Pattern.compile("shown only this once: (mrn_\\w+)");

  @TempDir Path folder;

  @Test
  void aTokenIsPrintedOnceAndALostOneCanBeReplaced() {
    String first;
    try (MoraineServer server = MoraineServer.builder(folder).flags("--auth", "token").start()) {
      first = printed(server).orElseThrow();
      assertThat(Secured.client(server, first).access().identity().administrator()).isTrue();
    }
    try (MoraineServer server = Secured.withTokens(MoraineServer.builder(folder)).flags("--reset-admin-token").start()) {
      assertThat(printed(server)).isEmpty();
      assertThatThrownBy(Secured.client(server, first)::info).hasMessageContaining("not valid");
      assertThat(Secured.admin(server).access().auditLog(AuditFilter.of(AuditKind.ADMINISTRATION), PageRequest.first(9)).items())
          .map(AuditEvent::action).containsExactly("admin.reset", "admin.create");
    }
  }

  @Test
  void badSettingsAreRefusedInOneLine() {
    Exit weak = MoraineServer.builder(folder).flags("--auth", "token").environment("MORAINE_ADMIN_TOKEN", "hunter2").startExpectingFailure();
    assertThat(weak.code()).isEqualTo(2);
    assertThat(weak.err()).startsWith("error: MORAINE_ADMIN_TOKEN must be").doesNotContain("hunter2");
    assertThat(MoraineServer.builder(folder).flags("--auth", "oidc", "--oidc-issuer", "https://127.0.0.1/realm").startExpectingFailure().err())
        .startsWith("error: --auth oidc needs --oidc-audience");
  }

  private static Optional<String> printed(MoraineServer server) {
    return PRINTED.matcher(server.output()).results().map(found -> found.group(1)).findFirst();
  }
}
