package io.moraine.fuzz;

import io.moraine.format.plan.PlanTokenTarget;
import io.moraine.server.backup.BlockTargets;
import io.moraine.server.iceberg.PrefixTargets;
import io.moraine.server.identity.AccessTokenTarget;
import io.moraine.server.storage.SigningTargets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/** Every fuzz target. */
enum Parser {
  REVISIONS,
  NAMES,
  PREFIXES,
  PAGE_TOKENS,
  ACCESS_TOKENS,
  PLAN_TOKENS,
  SIGNING,
  OBJECTS,
  RECORDS,
  POLICIES,
  VALUES,
  ROW_FILTERS,
  BACKUP_FRAMES,
  BACKUP_BLOCKS;

  /** The target may keep files in the folder. */
  Target target(Path folder) {
    return switch (this) {
      case REVISIONS -> CatalogTargets.revisions(new SampleCatalog(folder));
      case NAMES -> NameTargets.all();
      case PREFIXES -> PrefixTargets.all();
      case PAGE_TOKENS -> CatalogTargets.pageTokens(new SampleCatalog(folder));
      case ACCESS_TOKENS -> AccessTokenTarget.create();
      case PLAN_TOKENS -> PlanTokenTarget.create();
      case SIGNING -> SigningTargets.all();
      case OBJECTS -> ObjectTargets.all(new SampleCatalog(folder));
      case RECORDS -> RecordTargets.all(new SampleCatalog(folder));
      case POLICIES -> PolicyTargets.files();
      case VALUES -> PolicyTargets.values();
      case ROW_FILTERS -> RowFilterTarget.create();
      case BACKUP_FRAMES -> BackupFrameTarget.create();
      case BACKUP_BLOCKS -> BlockTargets.all(new SampleCatalog(folder).storage());
    };
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  static Parser labelled(String label) {
    return Stream.of(values())
        .filter(parser -> parser.label().equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no target '%s'. There are: %s"
                        .formatted(label, Stream.of(values()).map(Parser::label).toList())));
  }
}
