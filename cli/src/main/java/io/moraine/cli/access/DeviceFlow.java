package io.moraine.cli.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Login;
import io.moraine.cli.command.OidcCalls;
import io.moraine.cli.command.OidcProvider;
import io.moraine.cli.output.Output;
import io.moraine.client.api.SignIn;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;

/** OAuth's device flow (RFC 8628): the user confirms a code in a browser, on any machine. */
final class DeviceFlow {
  private static final long DEFAULT_INTERVAL_SECONDS = 5;
  private static final long MAX_WAIT_SECONDS = 1800;

  private final OidcCalls calls;
  private final Output output;

  DeviceFlow(OidcCalls calls, Output output) {
    this.calls = calls;
    this.output = output;
  }

  Login signIn(SignIn server) {
    String clientId = server.clientId();
    if (clientId == null) {
      throw new Failure(
          "LOGIN_FAILED",
          "The server names no OIDC client to sign in with",
          "Start it with --oidc-client-id, or give a token with --with-token.");
    }
    JsonNode discovered =
        calls.get(
            requireNonNull(server.issuer()).replaceAll("/+$", "")
                + "/.well-known/openid-configuration");
    var provider =
        new OidcProvider(
            clientId,
            OidcCalls.required(discovered, "token_endpoint"),
            discovered.path("revocation_endpoint").asText(null));
    // A client may be set to require PKCE, and providers that do not know it here ignore it.
    byte[] random = new byte[32];
    new SecureRandom().nextBytes(random);
    String verifier = base64(random);
    JsonNode started =
        calls.post(
            OidcCalls.required(discovered, "device_authorization_endpoint"),
            Map.of(
                "client_id",
                clientId,
                "scope",
                requireNonNull(server.scope()),
                "code_challenge",
                challenge(verifier),
                "code_challenge_method",
                "S256"));
    Map<String, String> form =
        Map.of(
            "grant_type",
            "urn:ietf:params:oauth:grant-type:device_code",
            "device_code",
            OidcCalls.required(started, "device_code"),
            "client_id",
            clientId,
            "code_verifier",
            verifier);
    output.note(
        "Open ",
        started
            .path("verification_uri_complete")
            .asText(started.path("verification_uri").asText()));
    output.note("and confirm the code ", OidcCalls.required(started, "user_code"));
    return OidcCalls.loginIn(await(provider, form, started), provider, null);
  }

  private JsonNode await(OidcProvider provider, Map<String, String> form, JsonNode started) {
    long interval = Math.max(1, started.path("interval").asLong(DEFAULT_INTERVAL_SECONDS));
    long left = Math.min(MAX_WAIT_SECONDS, started.path("expires_in").asLong(MAX_WAIT_SECONDS));
    for (; left >= interval; left -= interval) {
      pause(interval);
      JsonNode reply = calls.post(provider.tokenEndpoint(), form);
      String error = reply.path("error").asText();
      if (error.isEmpty()) {
        return reply;
      } else if (error.equals("slow_down")) {
        interval += DEFAULT_INTERVAL_SECONDS;
      } else if (!error.equals("authorization_pending")) {
        throw new Failure(
            "LOGIN_FAILED", "The OIDC provider refused: " + OidcCalls.reason(reply), null);
      }
    }
    throw new Failure(
        "LOGIN_FAILED", "The code was not confirmed in time", "Run the command again.");
  }

  private static void pause(long seconds) {
    try {
      Thread.sleep(Duration.ofSeconds(seconds).toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("LOGIN_FAILED", "The login was interrupted", null);
    }
  }

  private static String challenge(String verifier) {
    try {
      return base64(MessageDigest.getInstance("SHA-256").digest(verifier.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }

  private static String base64(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
