package io.moraine.server.identity;

import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the server takes from an OIDC token that has been verified. */
record UserClaims(String subject, String name, List<String> groups) {
  static UserClaims of(JsonObject claims, OidcSettings settings) {
    if ("ID".equals(claims.getValue("typ"))) {
      throw Authenticator.refusal("That is an ID token, and the server takes access tokens");
    }
    if (!(claims.getValue("sub") instanceof String subject)
        || subject.isEmpty()
        || subject.indexOf('\0') >= 0) {
      throw Authenticator.refusal("The OIDC token has no subject");
    }
    if (!(at(claims, settings.nameClaim()) instanceof String name) || !Names.isLine(name)) {
      throw Authenticator.refusal(
          "The OIDC token has no usable name in the claim " + settings.nameClaim());
    }
    // Most providers let a user type in any address.
    if (settings.nameClaim().equals("email")
        && !String.valueOf(claims.getValue("email_verified")).equals("true")) {
      throw Authenticator.refusal("The provider has not verified the address " + name);
    }
    if (Names.folded(name).equals(Names.CATALOG)) {
      throw Authenticator.refusal("The name %s is the catalog's own".formatted(name));
    }
    return new UserClaims(subject, name, roles(at(claims, settings.groupsClaim())));
  }

  /** A claim's own name may hold dots, as a URL does. Otherwise they lead into objects. */
  private static @Nullable Object at(JsonObject claims, String path) {
    int dot = path.indexOf('.');
    if (claims.containsKey(path) || dot < 0) {
      return claims.getValue(path);
    }
    return claims.getValue(path.substring(0, dot)) instanceof JsonObject inner
        ? at(inner, path.substring(dot + 1))
        : null;
  }

  /** Keycloak gives a group's path, which starts with a slash. */
  private static List<String> roles(@Nullable Object groups) {
    Stream<Object> values =
        groups instanceof JsonArray list ? list.stream() : Stream.ofNullable(groups);
    return values
        .filter(String.class::isInstance)
        .map(group -> group.toString().replaceFirst("^/", ""))
        .filter(Names::isLine)
        .distinct()
        .sorted()
        .toList();
  }
}
