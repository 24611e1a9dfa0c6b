package io.moraine.core.write;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * Who makes a request.
 *
 * @param author the name that the caller gave
 * @param client the program that sent the request
 * @param override the reason for which it sets a branch's protection aside
 */
public record Caller(@Nullable String author, String client, @Nullable String override) {
  public static Caller named(String author) {
    return new Caller(author, author, null);
  }

  public String name() {
    return requireNonNullElse(author, client);
  }
}
