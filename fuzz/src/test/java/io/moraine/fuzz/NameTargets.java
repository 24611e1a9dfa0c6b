package io.moraine.fuzz;

import static io.moraine.fuzz.Oracles.expect;
import static io.moraine.fuzz.Oracles.expectEqual;
import static io.moraine.fuzz.Oracles.unlessRefused;
import static io.moraine.fuzz.Oracles.unlessThrown;

import io.moraine.client.api.DottedName;
import io.moraine.core.entry.Name;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Glob;
import io.moraine.versionstore.ref.RefName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The names of refs, and the dotted names of tables. */
final class NameTargets {
  private NameTargets() {}

  static Target all() {
    Stream<Name> names = Stream.of(Name.of("sales"), Name.of("a", "v1.2", "tick`s", "größe 😀"));
    return Target.anyOf(
        List.of(
            Target.ofText(Stream.of("main", "etl/2026-03-01.größe"), NameTargets::refName),
            Target.ofText(names.map(Name::toString), NameTargets::dottedName),
            Target.ofText(Stream.of("a\nb.c\n`"), NameTargets::parts)));
  }

  private static boolean refName(String text) {
    boolean isValid =
        unlessThrown(IllegalArgumentException.class, () -> new RefName(text)).isPresent();
    expectEqual(RefName.isValid(text), isValid, "isValid");
    if (isValid) {
      expect(
          text.chars().noneMatch(c -> c == 0 || c == '~' || c == '@'),
          "a ref's name holds no separator of keys or revisions");
      Glob glob = new Glob(text);
      expect(
          glob.isLiteral() && glob.canMatchRef() && glob.matches(text),
          "a policy can name each ref");
    }
    return isValid;
  }

  private static boolean dottedName(String text) {
    Optional<Name> name = unlessRefused(() -> Name.parse(text), ErrorCode.INVALID_REQUEST);
    Optional<Name> atTheClient =
        DottedName.split(text)
            .flatMap(parts -> unlessRefused(() -> new Name(parts), ErrorCode.INVALID_REQUEST));
    expectEqual(atTheClient, name, "The client's reading");
    name.ifPresent(NameTargets::checkSpelling);
    return name.isPresent();
  }

  private static boolean parts(String lines) {
    Optional<Name> name =
        unlessRefused(() -> Name.of(lines.split("\n", -1)), ErrorCode.INVALID_REQUEST);
    name.ifPresent(NameTargets::checkSpelling);
    return name.isPresent();
  }

  private static void checkSpelling(Name name) {
    expectEqual(Name.parse(name.toString()).parts(), name.parts(), "The name read back");
    expectEqual(DottedName.join(name.parts()), name.toString(), "The client's spelling");
  }
}
