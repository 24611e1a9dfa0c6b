package io.moraine.server.startup;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.Nearest;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.Locations;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/** Finds a setting: on the command line, else in the environment, else in the config file. */
public final class SettingSources {
  private static final String MAP_SETTING = "io";
  private static final Pattern SCHEME = Pattern.compile("^(file:|[A-Za-z][A-Za-z0-9+.-]*://)");

  private final CommandLine command;
  private final Map<String, String> environment;
  private final Map<String, String> file = new TreeMap<>();

  private SettingSources(CommandLine command, Map<String, String> environment) {
    this.command = command;
    this.environment = environment;
  }

  static SettingSources of(CommandLine command, Map<String, String> environment) {
    SettingSources sources = new SettingSources(command, environment);
    sources.path("config").ifPresent(sources::load);
    return sources;
  }

  public Optional<String> text(String name) {
    List<String> values = given(name);
    Optional<String> value =
        values.isEmpty()
            ? variable(name).or(() -> Optional.ofNullable(file.get(name)))
            : Optional.of(values.get(0));
    if (value.filter(String::isBlank).isPresent()) {
      throw wrong(origin(name) + " is empty");
    }
    return value;
  }

  public Optional<Path> path(String name) {
    return text(name).map(SettingSources::toPath);
  }

  private static Path toPath(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw CatalogException.invalid("Cannot use the path " + e.getMessage())
          .withHint("A name outside ASCII needs a UTF-8 locale, such as LC_ALL=C.UTF-8.");
    }
  }

  public Optional<Long> number(String name, long min, long max) {
    return text(name)
        .map(
            value -> {
              if (!value.matches("[0-9]{1,18}")
                  || Long.parseLong(value) < min
                  || Long.parseLong(value) > max) {
                throw wrong(
                    "%s must be a number from %d to %d, not '%s'"
                        .formatted(origin(name), min, max, value));
              }
              return Long.valueOf(value);
            });
  }

  public boolean flag(String name) {
    String value = text(name).orElse("false");
    if (!value.matches("(?i)true|false")) {
      throw wrong("%s must be true or false, not '%s'".formatted(origin(name), value));
    }
    return Boolean.parseBoolean(value);
  }

  public Optional<String> location(String name) {
    return text(name).map(value -> toLocation(name, value));
  }

  /** A repeated flag, or values separated by commas. */
  public List<String> locations(String name) {
    List<String> values = given(name).isEmpty() ? split(text(name)) : given(name);
    return values.stream().map(value -> toLocation(name, value)).toList();
  }

  private String toLocation(String name, String text) {
    // As a path, this would be the whole current folder.
    if (text.isBlank()) {
      throw wrong(origin(name) + " is empty");
    }
    try {
      return Locations.normalize(SCHEME.matcher(text).find() ? text : Locations.of(toPath(text)));
    } catch (LocationRefusedException e) {
      throw wrong(origin(name) + ": " + e.getMessage());
    }
  }

  /** Pairs from all three sources together; in the file each is a line {@code name.KEY=VALUE}. */
  public Map<String, String> map(String name) {
    Map<String, String> pairs = new HashMap<>();
    file.forEach(
        (key, value) -> {
          if (key.startsWith(name + ".")) {
            pairs.put(key.substring(name.length() + 1), value);
          }
        });
    for (String pair :
        Stream.concat(split(variable(name)).stream(), given(name).stream()).toList()) {
      int equals = pair.indexOf('=');
      if (equals < 1) {
        // The text is not repeated, as it may be a secret.
        throw wrong(
            "Each value of --%s and %s must be KEY=VALUE".formatted(name, variableName(name)));
      }
      pairs.put(pair.substring(0, equals), pair.substring(equals + 1));
    }
    return pairs;
  }

  private void load(Path path) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(Files.readString(path).replace("\uFEFF", "")));
    } catch (IOException | IllegalArgumentException e) {
      throw wrong(
          "Cannot read the config file %s: %s"
              .formatted(
                  path,
                  e instanceof NoSuchFileException
                      ? "there is no such file"
                      : "it is not a readable UTF-8 file of key=value lines"));
    }
    List<String> known =
        command.getCommandSpec().options().stream()
            .map(option -> option.longestName().substring(2))
            .filter(name -> !Set.of("help", "config", MAP_SETTING).contains(name))
            .toList();
    for (String key : properties.stringPropertyNames()) {
      if (!known.contains(key) && !key.startsWith(MAP_SETTING + ".")) {
        throw wrong(
            "%s has the unknown key '%s'. %s"
                .formatted(path, key, Nearest.hint(key, known.stream(), ""))
                .strip());
      }
      file.put(key, properties.getProperty(key).strip());
    }
  }

  private List<String> given(String name) {
    OptionSpec option = command.getParseResult().matchedOption("--" + name);
    if (option == null) {
      return List.of();
    }
    Object value = option.getValue();
    return value instanceof List<?> values
        ? values.stream().map(String::valueOf).toList()
        : List.of(String.valueOf(value));
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(variableName(name)))
        .filter(value -> !value.isEmpty());
  }

  private static String variableName(String name) {
    return "MORAINE_" + name.toUpperCase(Locale.ROOT).replace('-', '_');
  }

  /** A setting as the user wrote it, since a forgotten variable is hard to find. */
  public String origin(String name) {
    if (!given(name).isEmpty()) {
      return "--" + name;
    }
    return variable(name).isPresent() ? variableName(name) : name + " in the config file";
  }

  private static List<String> split(Optional<String> text) {
    return text.stream()
        .flatMap(Pattern.compile(",")::splitAsStream)
        .map(String::strip)
        .filter(value -> !value.isEmpty())
        .toList();
  }

  public ParameterException wrong(String message) {
    return new ParameterException(command, message);
  }
}
