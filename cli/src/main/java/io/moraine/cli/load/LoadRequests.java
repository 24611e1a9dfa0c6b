package io.moraine.cli.load;

import static java.util.Objects.requireNonNull;

import io.moraine.cli.command.Choices;
import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Words;
import io.moraine.format.input.InputFormat;
import io.moraine.format.input.ReadOptions;
import io.moraine.format.load.LoadRequest;
import io.moraine.format.load.LoadRequest.ExtraColumns;
import io.moraine.format.load.LoadRequest.WhenEmpty;
import io.moraine.format.value.DateOrder;
import io.moraine.format.value.DecimalMark;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the options of a load. */
final class LoadRequests {
  private static final int MAX_FOOTER_ROWS = 10_000;

  private LoadRequests() {}

  static LoadRequest of(LoadCommand command) {
    if (command.evolve && command.ignoreExtra) {
      throw Failure.usage("--evolve and --ignore-extra exclude each other", "Give one of them.");
    }
    Map<String, String> types = new LinkedHashMap<>();
    for (String pair : command.types) {
      int equals = pair.lastIndexOf('=');
      if (equals < 1) {
        throw Failure.usage(
            "--type takes COLUMN=TYPE, not " + pair, "For example: --type zip=string");
      }
      types.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
    return new LoadRequest(
        requireNonNull(choice("--mode", command.mode, LoadRequest.Mode.values())),
        command.evolve
            ? ExtraColumns.ADD
            : command.ignoreExtra ? ExtraColumns.IGNORE : ExtraColumns.REFUSE,
        command.allowEmpty ? WhenEmpty.COMMIT : WhenEmpty.REFUSE,
        command.layout.layout(),
        types,
        of(command.reading));
  }

  private static ReadOptions of(FileOptions given) {
    Set<ReadOptions.Flag> flags = EnumSet.noneOf(ReadOptions.Flag.class);
    if (given.trim) {
      flags.add(ReadOptions.Flag.TRIM);
    }
    if (given.keepCase) {
      flags.add(ReadOptions.Flag.KEEP_CASE);
    }
    String format =
        given.format == null ? null : given.format.replaceFirst("(?i)^(jsonl|ndjson)$", "json");
    String mark =
        ".".equals(given.decimalMark)
            ? "point"
            : ",".equals(given.decimalMark) ? "comma" : given.decimalMark;
    return new ReadOptions(
        choice("--input-format", format, InputFormat.values()),
        named("--encoding", given.encoding, Charset::forName, "utf-8, windows-1252 or shift_jis"),
        delimiter(given.delimiter),
        within("--header-line", given.headerLine, 1, Integer.MAX_VALUE),
        given.columns,
        within("--first-line", given.firstLine, 1, Integer.MAX_VALUE),
        within("--footer-rows", given.footerRows, 0, MAX_FOOTER_ROWS),
        given.nulls,
        choice("--decimal", mark, DecimalMark.values()),
        choice("--date-order", given.dateOrder, DateOrder.values()),
        named("--timezone", given.zone, ZoneId::of, "UTC, +02:00 or Europe/Paris"),
        flags);
  }

  private static <E extends Enum<E>> @Nullable E choice(
      String flag, @Nullable String text, E[] choices) {
    if (text == null) {
      return null;
    }
    return Stream.of(choices)
        .filter(choice -> Words.constant(choice).equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () ->
                Failure.usage(
                    "%s cannot be %s".formatted(flag, text),
                    "It is one of " + String.join(", ", Choices.words(choices)) + "."));
  }

  private static <T> @Nullable T named(
      String flag, @Nullable String name, Function<String, T> lookUp, String examples) {
    try {
      return name == null ? null : lookUp.apply(name);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw Failure.usage(
          "%s %s is not known".formatted(flag, name), "Give one such as " + examples + ".");
    }
  }

  private static @Nullable Character delimiter(@Nullable String text) {
    if (text == null) {
      return null;
    } else if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
      return '\t';
    } else if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw Failure.usage(
          "--delimiter is one character, other than a quote or a line break",
          "For example: ';' or tab");
    }
    return text.charAt(0);
  }

  private static @Nullable Integer within(
      String flag, @Nullable Integer value, int least, int most) {
    if (value != null && (value < least || value > most)) {
      throw Failure.usage(
          "%s cannot be %d".formatted(flag, value),
          value < least ? "The least is " + least + "." : "The most is " + most + ".");
    }
    return value;
  }
}
