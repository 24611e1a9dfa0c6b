package io.moraine.server.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.http.ErrorReplies;
import io.moraine.server.startup.ServerSettings;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The OAuth 2 token endpoint of Iceberg's REST specification. It is a route of Vert.x, so that the
 * bodies of callers who are not yet known hold no thread while they arrive.
 */
@Singleton
final class OAuthRoute {
  static final String PATH = "/iceberg/v1/oauth/tokens";

  private static final String TOKEN_EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
  private static final String ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token";
  private static final String BASIC = "Basic ";

  /** An error of RFC 6749, section 5.2. Its message repeats nothing from the request. */
  private static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String error;

    Refusal(String error, String description) {
      super(description, null, false, false);
      this.error = error;
    }
  }

  private final AuthSettings settings;
  private final Authenticator authenticator;
  private final SmallBodies bodies = new SmallBodies();

  OAuthRoute(ServerSettings settings, Authenticator authenticator) {
    this.settings = settings.auth();
    this.authenticator = authenticator;
  }

  void register(@Observes Router router) {
    if (settings.isOn()) {
      router.post(PATH).handler(this::receive);
    }
  }

  private void receive(RoutingContext http) {
    String authorization = requireNonNullElse(http.request().getHeader("Authorization"), "");
    bodies
        .read(http)
        .onComplete(
            body ->
                http.vertx()
                    .executeBlocking(() -> issue(form(body), authorization), false)
                    .onComplete(issued -> reply(http, issued), failure -> refuse(http, failure)),
            failure -> cutOff(http, CatalogException.from(failure)));
  }

  private static void cutOff(RoutingContext http, CatalogException failure) {
    http.response().putHeader("Connection", "close");
    http.addBodyEndHandler(ignored -> http.request().connection().close());
    if (failure.code() == ErrorCode.BUSY) {
      http.response().putHeader("Retry-After", "1");
      ErrorReplies.send(http, failure);
    } else {
      refuse(http, new Refusal("invalid_request", failure.getMessage()));
    }
  }

  private Authenticator.Issued issue(Map<String, String> form, String authorization) {
    String grant = required(form, "grant_type");
    if (!grant.equals("client_credentials") && !grant.equals(TOKEN_EXCHANGE)) {
      throw new Refusal(
          "unsupported_grant_type", "The grant types are client_credentials and " + TOKEN_EXCHANGE);
    }
    if (form.containsKey("actor_token")) {
      throw new Refusal("invalid_request", "One principal cannot act for another");
    }
    // Java clients renew an access token that has expired with their credential in this header.
    if (authorization.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
      return ofBasic(authorization.substring(BASIC.length()).strip());
    }
    return grant.equals(TOKEN_EXCHANGE)
        ? renewed(required(form, "subject_token"))
        : ofClient(form.get("client_id"), form.getOrDefault("client_secret", ""));
  }

  private Authenticator.Issued ofBasic(String encoded) {
    String credential;
    try {
      credential = new String(Base64.getDecoder().decode(encoded), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new Refusal("invalid_client", "The Basic credential is not Base64");
    }
    int colon = credential.indexOf(':');
    // OAuth has both parts form-encoded, but Iceberg's clients send them as they are.
    return ofClient(
        colon < 0 ? null : decode(credential.substring(0, colon)),
        decode(credential.substring(colon + 1).replace("+", "%2B")));
  }

  private Authenticator.Issued ofClient(@Nullable String name, String secret) {
    if (secret.isEmpty()) {
      throw new Refusal("invalid_client", "The request has no client secret");
    }
    Authenticator.Issued issued = exchange(secret, "invalid_client");
    if (name != null && !name.equals(issued.principal())) {
      throw new Refusal(
          "invalid_client", "The secret is not that principal's. A credential is NAME:SECRET");
    }
    return issued;
  }

  private Authenticator.Issued renewed(String token) {
    return exchange(token, "invalid_grant");
  }

  private Authenticator.Issued exchange(String token, String error) {
    try {
      return authenticator.exchange(token);
    } catch (CatalogException e) {
      throw e.code() == ErrorCode.UNAUTHENTICATED ? new Refusal(error, e.getMessage()) : e;
    }
  }

  private static Map<String, String> form(Buffer body) {
    Map<String, String> form = new HashMap<>();
    for (String field : body.toString(UTF_8).split("&", -1)) {
      String[] parts = field.split("=", 2);
      if (parts.length == 2
          && !parts[1].isEmpty()
          && form.put(decode(parts[0]), decode(parts[1])) != null) {
        throw new Refusal("invalid_request", "A parameter is given twice");
      }
    }
    return form;
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new Refusal("invalid_request", "The request is not form-encoded");
    }
  }

  private static String required(Map<String, String> form, String name) {
    String value = form.get(name);
    if (value == null) {
      throw new Refusal("invalid_request", "The form has no " + name);
    }
    return value;
  }

  private static void reply(RoutingContext http, Authenticator.Issued issued) {
    send(
        http,
        200,
        new JsonObject()
            .put("access_token", issued.token().text())
            .put("token_type", "bearer")
            .put("issued_token_type", ACCESS_TOKEN)
            .put("expires_in", Math.max(1, issued.lifetime().toSeconds())));
  }

  private static void refuse(RoutingContext http, Throwable failure) {
    if (!(failure instanceof Refusal refusal)) {
      ErrorReplies.sendFailure(http, failure);
      return;
    }
    String description = String.valueOf(refusal.getMessage());
    boolean isOfClient = refusal.error.equals("invalid_client");
    if (isOfClient || refusal.error.equals("invalid_grant")) {
      ErrorReplies.note(http, Authenticator.refusal(description));
    }
    if (isOfClient) {
      http.response().putHeader("WWW-Authenticate", "Basic realm=\"moraine\"");
    }
    send(
        http,
        isOfClient ? 401 : 400,
        new JsonObject().put("error", refusal.error).put("error_description", description));
  }

  private static void send(RoutingContext http, int status, JsonObject body) {
    http.response()
        .setStatusCode(status)
        .putHeader("Content-Type", "application/json")
        .putHeader("Cache-Control", "no-store")
        .end(body.toBuffer());
  }
}
