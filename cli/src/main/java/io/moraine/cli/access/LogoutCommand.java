package io.moraine.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Credentials;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Login;
import io.moraine.cli.command.LoginFile;
import io.moraine.cli.command.OidcCalls;
import io.moraine.cli.command.OidcProvider;
import io.moraine.cli.command.Subcommand;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code moraine logout}. */
@Command(
    name = "logout",
    header = "Forget the login of a server.",
    customSynopsis = "[OPTIONS]",
    description =
        "An OIDC login is also ended at the provider. A token stays valid until `moraine token"
            + " revoke`.",
    footer = {"moraine logout"})
public final class LogoutCommand implements Subcommand {

  @Override
  public void run(Context context) {

    LoginFile file = context.credentials().file();
    Optional<Login> login = file.read();
    file.delete();
    login.ifPresent(ended -> revoke(ended, context));
    context
        .output()
        .resultLine(
            Map.of("signedOut", login.isPresent()),
            login.isPresent() ? "Signed out of " : "You were not signed in to ",
            context.url());
  }

  private static void revoke(Login login, Context context) {
    OidcProvider provider = login.provider();
    String refreshToken = login.refreshToken();
    String endpoint = provider == null ? null : provider.revocationEndpoint();
    if (provider == null || endpoint == null || refreshToken == null) {
      return;
    }
    try {
      Optional<String> caFile =
          context
              .environment()
              .get("MORAINE_CA_FILE")
              .or(() -> Optional.ofNullable(login.caFile()));
      JsonNode reply =
          new OidcCalls(caFile.map(Credentials::trustIn).orElse(null))
              .post(
                  endpoint,
                  Map.of(
                      "token",
                      refreshToken,
                      "token_type_hint",
                      "refresh_token",
                      "client_id",
                      provider.clientId()));
      if (reply.has("error")) {
        context.output().warning("The provider did not end the login: ", OidcCalls.reason(reply));
      }
    } catch (Failure e) {
      context.output().warning("The provider did not end the login. ", e.error().message());
    }
  }
}
