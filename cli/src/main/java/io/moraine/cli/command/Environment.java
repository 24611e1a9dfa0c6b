package io.moraine.cli.command;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The variables of the process. An empty one counts as unset. */
public record Environment(Map<String, String> variables) {
  public Optional<String> get(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }

  public String author() {
    // The JVM calls a user without an entry in the password file "?".
    return get("MORAINE_AUTHOR")
        .or(() -> Optional.of(System.getProperty("user.name", "?")).filter(n -> !n.equals("?")))
        .or(() -> get("USER"))
        .orElse("unknown");
  }

  Path stateFolder() {
    Path home = Path.of(get("HOME").orElse(System.getProperty("user.home")));
    return get("XDG_STATE_HOME")
        .map(Path::of)
        .filter(Path::isAbsolute)
        .orElse(home.resolve(".local/state"))
        .resolve("moraine");
  }
}
