package io.moraine.server.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.PageRequest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensIT {
  @Test
  void smoke(@TempDir Path folder) {
    try (MoraineServer server = Secured.withTokens(MoraineServer.builder(folder)).start()) {
      try {
        String token = Secured.token(server, "etl", "read main", "write etl/* sales");
        assertThat(Secured.client(server, token).access().identity().grants()).hasSize(2);
        assertThatThrownBy(() -> server.client().info()).hasMessageContaining("needs a token");
        Secured.admin(server).access().revokeToken(2);
        assertThatThrownBy(() -> Secured.client(server, token).info())
            .hasMessageContaining("not valid");
        System.out.println(
            Secured.admin(server).access().auditLog(AuditFilter.ALL, PageRequest.first(100)));
      } finally {
        System.out.println(server.output());
      }
    }
  }
}
