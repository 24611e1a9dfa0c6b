package io.moraine.server.http;

import static java.util.Objects.requireNonNullElse;

import io.moraine.client.api.ApiHeaders;
import io.moraine.core.access.Access;
import io.moraine.core.error.CatalogException;
import io.moraine.core.write.Caller;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who a request is from. Without authentication, that is whoever it says. */
public final class Callers {
  private static final int MAX_NAME_CHARS = 200;
  private static final int MAX_REASON_CHARS = 500;
  private static final String ACCESS = Access.class.getName();
  private static final Access NOBODY = new Access(null, List.of());

  private Callers() {}

  public static Caller of(RoutingContext context) {
    Access access = accessOf(context);
    String author = access.principal() == null ? claimedAuthor(context) : access.principal();
    return new Caller(author, client(context), override(context), access);
  }

  private static @Nullable String claimedAuthor(RoutingContext context) {
    Optional<String> author = header(context, ApiHeaders.AUTHOR);
    if (author
        .filter(
            name ->
                name.length() > MAX_NAME_CHARS || name.chars().anyMatch(Character::isISOControl))
        .isPresent()) {
      throw CatalogException.invalid(
          "An author is one line of at most %d characters".formatted(MAX_NAME_CHARS));
    }
    return author.orElse(null);
  }

  public static Access accessOf(RoutingContext context) {
    return context.get(ACCESS, NOBODY);
  }

  /** Says what the request may do. Until then it may do nothing. */
  public static void admit(RoutingContext context, Access access) {
    context.put(ACCESS, access);
  }

  private static @Nullable String override(RoutingContext context) {
    if (context.request().getHeader(ApiHeaders.OVERRIDE) == null) {
      return null;
    }
    return header(context, ApiHeaders.OVERRIDE)
        .filter(
            reason ->
                reason.length() <= MAX_REASON_CHARS
                    && reason.chars().noneMatch(Character::isISOControl))
        .orElseThrow(
            () ->
                CatalogException.invalid(
                    "An override needs a reason: one line of at most %d characters"
                        .formatted(MAX_REASON_CHARS)));
  }

  /** A header's text, percent-decoded if it can be. */
  public static Optional<String> header(RoutingContext context, String name) {
    return Optional.ofNullable(context.request().getHeader(name))
        .map(value -> PercentEncoding.decode(value, '%').orElse(value))
        .filter(value -> !value.isBlank());
  }

  private static String client(RoutingContext context) {
    String product =
        requireNonNullElse(context.request().getHeader("User-Agent"), "")
            .replaceFirst("[/ ].*", "");
    // Iceberg's Java client leaves its HTTP library's name in the user agent.
    if (product.startsWith("Apache-HttpClient")
        && context.request().getHeader("X-Client-Version") != null) {
      return "iceberg-java";
    }
    return product.matches("[\\w.-]{1,64}") ? product.toLowerCase(Locale.ROOT) : "anonymous";
  }
}
