package io.moraine.server.nessie;

import io.moraine.core.error.CatalogException;
import io.moraine.core.keyed.Address;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Nessie's references: {@code NAME@HASH}, with {@code ~N}, {@code ^N} or {@code *TIME}. */
final class Addresses {
  /** In a route's path. A name with a slash is encoded, or followed by an {@code @}. */
  static final String IN_PATH = "(?:[A-Za-z0-9._/-]++(?:@|%40)[^/]*+|[^/]++)";

  private static final String DEFAULT_BRANCH = "-";
  private static final String DETACHED = "DETACHED";
  private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9./_-]*+(?<![./])");
  private static final Pattern REFERENCE = Pattern.compile("([^@~^*]*+)@?+(.*+)", Pattern.DOTALL);
  private static final Pattern HASH = Pattern.compile("[0-9a-fA-F]{8,64}+");
  private static final Pattern STEP =
      Pattern.compile("\\*([0-9]{4}-[0-9T:.-]{14,25}Z)|([~^*])([0-9]{1,18}+)");

  private Addresses() {}

  /** Nessie's clients fail on a reply that holds any other. */
  static boolean isName(String name) {
    return NAME.matcher(name).matches() && !name.contains("..") && !name.equals(DETACHED);
  }

  static String requireName(String name) {
    if (!isName(name)) {
      throw CatalogException.invalid("'%s' is not a reference name of Nessie's API".formatted(name))
          .withHint("One starts with a letter, and holds only letters, digits and ./_-");
    }
    return name;
  }

  static Address parse(String text, String defaultBranch) {
    Matcher parts = REFERENCE.matcher(text);
    if (!parts.matches()) {
      throw malformed(text);
    }
    return of(parts.group(1), parts.group(2), defaultBranch);
  }

  /** Either part may be empty. */
  static Address of(String name, String hash, String defaultBranch) {
    Matcher digits = HASH.matcher(hash);
    int at = digits.lookingAt() ? digits.end() : 0;
    String id = at == 0 ? null : hash.substring(0, at).toLowerCase(Locale.ROOT);
    List<Address.Step> steps = new ArrayList<>();
    for (Matcher step = STEP.matcher(hash); at < hash.length(); at = step.end()) {
      if (!step.region(at, hash.length()).lookingAt()) {
        throw malformed(hash);
      }
      steps.add(stepOf(step));
    }
    String ref =
        switch (name) {
          case "", DETACHED -> null;
          case DEFAULT_BRANCH -> defaultBranch;
          default -> requireName(name);
        };
    return new Address(ref, id, steps);
  }

  /** A write must not depend on where a ref happens to be. */
  static Address requireHash(Address address, String what) {
    if (address.digits() == null) {
      throw CatalogException.invalid("%s needs a hash".formatted(what));
    }
    return address;
  }

  private static Address.Step stepOf(Matcher step) {
    if (step.group(1) != null) {
      try {
        return new Address.AsOf(Instant.parse(step.group(1)).toEpochMilli());
      } catch (DateTimeException e) {
        throw malformed(step.group());
      }
    }
    long number = Long.parseLong(step.group(3));
    return switch (step.group(2)) {
      case "~" -> new Address.Back(number);
      case "^" -> new Address.Parent(number);
      default -> new Address.AsOf(number);
    };
  }

  private static CatalogException malformed(String text) {
    return CatalogException.invalid("'%s' is not a hash".formatted(text))
        .withHint("A hash has 8 to 64 hexadecimal digits, and may be followed by ~N, ^N or *TIME.");
  }
}
