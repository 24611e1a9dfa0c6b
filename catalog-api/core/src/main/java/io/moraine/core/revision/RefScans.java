package io.moraine.core.revision;

import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.Refs;
import java.util.List;
import java.util.stream.Stream;

/** Refs in the order of their names, read as the stream is. */
public final class RefScans {
  private static final int PAGE = 256;

  private RefScans() {}

  public static Stream<Ref> startingWith(Refs refs, String prefix, String after) {
    return Stream.iterate(
            refs.list(prefix, after, PAGE),
            page -> !page.isEmpty(),
            page ->
                page.size() < PAGE
                    ? List.of()
                    : refs.list(prefix, page.get(PAGE - 1).name().value(), PAGE))
        .flatMap(List::stream);
  }

  public static Stream<Ref> matching(Refs refs, Glob pattern, String after) {
    return startingWith(refs, pattern.literalStart(), after)
        .takeWhile(ref -> !pattern.isLiteral() || pattern.matches(ref.name().value()))
        .filter(ref -> pattern.matches(ref.name().value()));
  }
}
