package io.moraine.testkit;

import static java.util.Objects.requireNonNull;

import io.moraine.client.AccessClient;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.GrantRequest;
import io.moraine.client.api.Privilege;
import io.moraine.client.api.TokenRequest;
import java.util.Locale;
import java.util.UUID;

/**
 * Servers with {@code --auth token}, and principals on them.
 *
 * <pre>{@code
 * try (var server = Secured.withTokens(MoraineServer.builder(data)).start()) {
 *   String token = Secured.token(server, "etl", "read main", "write etl/* sales");
 *   Secured.client(server, token).createBranch("etl/1", "main");
 * }
 * }</pre>
 */
public final class Secured {
  /** The token of the principal {@code admin}. */
  public static final String ADMIN_TOKEN = "test-" + UUID.randomUUID();

  private Secured() {}

  public static MoraineServer.Builder withTokens(MoraineServer.Builder server) {
    return server.flags("--auth", "token").environment("MORAINE_ADMIN_TOKEN", ADMIN_TOKEN);
  }

  public static MoraineClient admin(MoraineServer server) {
    return client(server, ADMIN_TOKEN);
  }

  public static MoraineClient client(MoraineServer server, String token) {
    return MoraineClient.builder(server.url()).token(token).build();
  }

  /**
   * Creates a service principal, and returns the secret of a token for it.
   *
   * @param grants each is {@code PRIVILEGE REFS} or {@code PRIVILEGE REFS NAMESPACE}
   */
  public static String token(MoraineServer server, String principal, String... grants) {
    AccessClient access = admin(server).access();
    access.createPrincipal(principal);
    grant(server, principal, grants);
    return requireNonNull(access.createToken(TokenRequest.of(principal)).secret());
  }

  /** Gives more grants, written as for {@link #token}. */
  public static void grant(MoraineServer server, String principal, String... grants) {
    for (String grant : grants) {
      String[] words = grant.split(" ", 3);
      Privilege privilege = Privilege.valueOf(words[0].toUpperCase(Locale.ROOT));
      admin(server)
          .access()
          .grant(
              GrantRequest.toPrincipal(principal, privilege, words[1])
                  .in(words.length > 2 ? words[2] : null));
    }
  }
}
