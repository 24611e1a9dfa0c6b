package io.moraine.core.merge;

import io.moraine.core.audit.Proposal;
import io.moraine.core.entry.Name;
import io.moraine.format.merge.Isolation;
import io.moraine.versionstore.encoding.Hash;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What to merge, pick, revert, rebase onto or restore from, and how.
 *
 * @param isolation null for the operation's own default
 * @param resolutions by name, the side whose whole version to keep
 * @param replaces what the source declares that it overwrote
 * @param requireUnchanged tables that the source read, and that must not have moved on the target
 */
public record MergeOptions(
    String source,
    boolean dryRun,
    @Nullable String expectedSource,
    @Nullable String expectedTarget,
    @Nullable Isolation isolation,
    Map<Name, MergeSide> resolutions,
    List<Replaced> replaces,
    List<Name> requireUnchanged) {

  /** The rows of a table that match an SQL filter, or all of them. */
  public record Replaced(Name table, @Nullable String filter) {}

  public static MergeOptions of(String source) {
    return new MergeOptions(source, false, null, null, null, Map.of(), List.of(), List.of());
  }

  /** What it asks for, as far as that decides the result. */
  Proposal proposing(Proposal.Kind kind, Hash commit, List<Name> tables) {
    Stream<String> sides =
        resolutions.entrySet().stream().map(side -> side.getValue() + " " + side.getKey());
    return new Proposal(
        kind,
        commit,
        Stream.concat(sides, tables.stream().map(table -> "TABLE " + table))
            .sorted()
            .distinct()
            .toList());
  }

  public MergeOptions asDryRun() {
    return new MergeOptions(
        source,
        true,
        expectedSource,
        expectedTarget,
        isolation,
        resolutions,
        replaces,
        requireUnchanged);
  }

  public MergeOptions with(Isolation level) {
    return new MergeOptions(
        source,
        dryRun,
        expectedSource,
        expectedTarget,
        level,
        resolutions,
        replaces,
        requireUnchanged);
  }

  public MergeOptions resolving(Name name, MergeSide side) {
    Map<Name, MergeSide> all = new LinkedHashMap<>(resolutions);
    all.put(name, side);
    return new MergeOptions(
        source, dryRun, expectedSource, expectedTarget, isolation, all, replaces, requireUnchanged);
  }

  public MergeOptions replacing(Name table, @Nullable String filter) {
    List<Replaced> all =
        Stream.concat(replaces.stream(), Stream.of(new Replaced(table, filter))).toList();
    return new MergeOptions(
        source,
        dryRun,
        expectedSource,
        expectedTarget,
        isolation,
        resolutions,
        all,
        requireUnchanged);
  }

  public MergeOptions requiringUnchanged(Name table) {
    List<Name> all = Stream.concat(requireUnchanged.stream(), Stream.of(table)).toList();
    return new MergeOptions(
        source, dryRun, expectedSource, expectedTarget, isolation, resolutions, replaces, all);
  }
}
