package io.moraine.core.write;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.access.Access;
import org.jspecify.annotations.Nullable;

/**
 * Who makes a request.
 *
 * @param author the authenticated principal, or without authentication the name that was given
 * @param client the program that sent the request
 * @param override the reason for which it sets a branch's protection aside
 */
public record Caller(
    @Nullable String author, String client, @Nullable String override, Access access) {
  /** The catalog itself, at work under a name. */
  public static Caller named(String author) {
    return new Caller(author, author, null, Access.ALL);
  }

  public String name() {
    return requireNonNullElse(author, client);
  }
}
