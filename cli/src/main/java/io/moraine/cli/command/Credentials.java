package io.moraine.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.Trust;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The token for one server and the certificates to trust: the environment's, else the login's. */
public final class Credentials {
  private static final Duration RENEW_AHEAD = Duration.ofSeconds(30);

  private final Environment environment;
  private final LoginFile file;
  private @Nullable Login login;

  Credentials(Environment environment, URI server) {
    this.environment = environment;
    file = new LoginFile(environment.stateFolder(), server);
  }

  public LoginFile file() {
    return file;
  }

  public boolean hasToken() {
    return variable().isPresent() || stored().isPresent();
  }

  /** The token to send now. One that is about to expire is renewed first. */
  public String token() {
    return tokenFor(RENEW_AHEAD);
  }

  /** For a program that cannot renew it. */
  public String newestToken() {
    return tokenFor(Duration.ofDays(1));
  }

  private synchronized String tokenFor(Duration time) {
    Optional<String> given = variable();
    if (given.isPresent()) {
      return given.get();
    }
    Login current = stored().orElseThrow(() -> signInAgain("You are not signed in"));
    if (current.endsWithin(time)) {
      current = file.update(current, latest -> latest.endsWithin(time) ? renewed(latest) : latest);
      login = current;
    }
    return current.token();
  }

  public Optional<String> caFile() {
    return environment.get("MORAINE_CA_FILE").or(() -> stored().map(Login::caFile));
  }

  public Optional<Trust> trust() {
    return caFile().map(Credentials::trustIn);
  }

  public static Trust trustIn(String caFile) {
    try {
      return Trust.withCertificatesIn(Path.of(caFile));
    } catch (IllegalArgumentException e) {
      throw Failure.usage(
          String.valueOf(e.getMessage()),
          "Give a PEM file of the certificates to trust, with MORAINE_CA_FILE or `moraine login"
              + " --ca`.");
    }
  }

  private Login renewed(Login old) {
    OidcProvider provider = old.provider();
    String refreshToken = old.refreshToken();
    if (provider == null || refreshToken == null) {
      if (old.endsWithin(Duration.ZERO)) {
        throw signInAgain("Your login has expired");
      }
      return old;
    }
    JsonNode reply =
        new OidcCalls(trust().orElse(null))
            .post(
                provider.tokenEndpoint(),
                Map.of(
                    "grant_type",
                    "refresh_token",
                    "refresh_token",
                    refreshToken,
                    "client_id",
                    provider.clientId()));
    if (reply.has("error")) {
      throw signInAgain("Your login has ended: " + OidcCalls.reason(reply));
    }
    return OidcCalls.loginIn(reply, provider, refreshToken).trusting(old.caFile());
  }

  private Optional<String> variable() {
    Optional<String> token = environment.get("MORAINE_TOKEN").map(String::strip);
    try {
      token.ifPresent(MoraineClient::checkToken);
    } catch (IllegalArgumentException e) {
      throw Failure.usage("MORAINE_TOKEN is not a token", e.getMessage() + ".");
    }
    return token;
  }

  private synchronized Optional<Login> stored() {
    if (login == null) {
      login = file.read().orElse(null);
    }
    return Optional.ofNullable(login);
  }

  private static Failure signInAgain(String message) {
    return new Failure(MoraineException.UNAUTHENTICATED, message, "Sign in with `moraine login`.");
  }
}
