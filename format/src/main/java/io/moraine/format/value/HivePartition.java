package io.moraine.format.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the name of a folder says in Hive's layout: {@code COLUMN=VALUE}. */
public record HivePartition(String column, @Nullable String value) {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  /** Empty for a name of another form. */
  public static Optional<HivePartition> parse(String folderName) {
    int equals = folderName.indexOf('=');
    if (equals < 1) {
      return Optional.empty();
    }
    String value = folderName.substring(equals + 1);
    return Optional.of(
        new HivePartition(
            unescaped(folderName.substring(0, equals)),
            value.equals(NULL) ? null : unescaped(value)));
  }

  /** Hadoop and Spark mark their bookkeeping with a dot or an underscore. */
  public static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  /** Hive escapes single characters, and Arrow and DuckDB each byte of UTF-8. */
  private static String unescaped(String name) {
    return ESCAPES
        .matcher(name)
        .replaceAll(
            run -> {
              byte[] bytes = HexFormat.of().parseHex(run.group().replace("%", ""));
              try {
                return Matcher.quoteReplacement(Utf8.decoded(ByteBuffer.wrap(bytes)));
              } catch (BadValue e) {
                return Matcher.quoteReplacement(new String(bytes, ISO_8859_1));
              }
            });
  }
}
