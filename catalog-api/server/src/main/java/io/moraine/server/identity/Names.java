package io.moraine.server.identity;

import io.moraine.client.api.PrincipalKind;
import io.moraine.core.error.CatalogException;
import java.util.Locale;
import java.util.regex.Pattern;

/** The rules for the names of principals and roles. */
final class Names {
  /** The author of the catalog's own commits and jobs. */
  static final String CATALOG = "moraine";

  private static final int MAX_CHARS = 200;
  private static final Pattern SERVICE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]*");
  private static final Pattern VISIBLE =
      Pattern.compile("[^\\p{C}\\p{Z}]([^\\p{C}\\p{Zl}\\p{Zp}]*[^\\p{C}\\p{Z}])?");

  private Names() {}

  static void checkPrincipal(String name, PrincipalKind kind) {
    checkLine("A principal's name", name);
    if (kind == PrincipalKind.SERVICE && !SERVICE.matcher(name).matches()) {
      throw CatalogException.invalid(
          "A service's name starts with a letter or a digit, and goes on with those or any of . _ @"
              + " -");
    }
    if (folded(name).equals(CATALOG)) {
      throw CatalogException.invalid("The name %s is the catalog's own".formatted(name));
    }
  }

  /** The text is not repeated in an error, as it may be a secret in the wrong place. */
  static void checkLine(String what, String text) {
    if (!isLine(text)) {
      throw CatalogException.invalid(
          "%s is one line of 1 to %d visible characters, and holds no token"
              .formatted(what, MAX_CHARS));
    }
  }

  static boolean isLine(String text) {
    return text.length() <= MAX_CHARS
        && VISIBLE.matcher(text).matches()
        && Secrets.hiddenIn(text).equals(text);
  }

  /** Two principals may not differ in case alone, or one could pass for the other in a log. */
  static String folded(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
