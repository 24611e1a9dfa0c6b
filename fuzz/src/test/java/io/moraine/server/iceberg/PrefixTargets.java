package io.moraine.server.iceberg;

import static io.moraine.fuzz.Oracles.expect;
import static io.moraine.fuzz.Oracles.expectEqual;
import static io.moraine.fuzz.Oracles.unlessRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.core.error.ErrorCode;
import io.moraine.fuzz.Target;
import io.moraine.server.http.PercentEncoding;
import io.moraine.versionstore.encoding.Bytes;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;

/** Iceberg prefixes, and the percent-encoding of paths and queries. */
public final class PrefixTargets {
  private static final List<String> REVISIONS =
      List.of("main", "etl/größe~2", "main@2026-03-01T09:30+02:00");

  private PrefixTargets() {}

  public static Target all() {
    return Target.anyOf(
        List.of(
            Target.ofText(REVISIONS.stream(), PrefixTargets::revision),
            // HTTP delivers a char for each byte.
            Target.ofBytes(
                REVISIONS.stream().map(Prefixes::of).map(Bytes::utf8),
                input -> prefix(new String(input.array(), ISO_8859_1))),
            Target.ofBytes(
                REVISIONS.stream().map(text -> Bytes.utf8(URLEncoder.encode(text, UTF_8))),
                input -> percent(new String(input.array(), ISO_8859_1)))));
  }

  private static boolean revision(String revision) {
    String prefix = Prefixes.of(revision);
    expect(prefix.matches("[\\w.~*-]*"), "a prefix needs no escaping in a URL");
    expectEqual(Prefixes.revisionOf(prefix), revision, "The revision read back");
    return true;
  }

  private static boolean prefix(String prefix) {
    return unlessRefused(() -> Prefixes.revisionOf(prefix), ErrorCode.REF_NOT_FOUND)
        .map(PrefixTargets::revision)
        .isPresent();
  }

  private static boolean percent(String text) {
    Optional<String> decoded = PercentEncoding.decode(text, '%');
    decoded.ifPresent(
        found ->
            expectEqual(
                new String(found.getBytes(UTF_8), ISO_8859_1),
                URLDecoder.decode(text.replace("+", "%2B"), ISO_8859_1),
                "The decoded bytes"));
    return decoded.isPresent();
  }
}
