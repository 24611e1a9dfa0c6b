package io.moraine.cli.query;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.Identifiers;
import io.moraine.client.MoraineException;
import io.moraine.client.api.DottedName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Finds the table or metadata table that a name means. A real table of that name comes first. */
public final class TableLookup {
  private static final Set<String> NOT_FOUND =
      Set.of("TABLE_NOT_FOUND", "NAMESPACE_NOT_FOUND", "REF_NOT_FOUND");

  /** As in {@code orders$files}, {@code orders$files@main} and {@code orders@main$files}. */
  private static final Pattern SUFFIXED = Pattern.compile("(.+)\\$(\\w+)(@.+)?");

  private record Meaning(TableIdentifier table, @Nullable MetadataTableType metadata) {}

  private final IcebergSession session;
  private final Context context;

  public TableLookup(IcebergSession session, Context context) {
    this.session = session;
    this.context = context;
  }

  Table find(TableIdentifier name) {
    try {
      return read(new Meaning(name, null));
    } catch (MoraineException e) {
      Optional<Meaning> metadata = asMetadata(name);
      if (metadata.isEmpty() || !NOT_FOUND.contains(e.code())) {
        throw e;
      }
      return read(metadata.get());
    }
  }

  /** SQL ignores case, so a name that is not there as written is tried in lower case. */
  public Table findInSql(List<String> parts) {
    try {
      return find(identifier(parts));
    } catch (MoraineException e) {
      List<String> lower = parts.stream().map(TableLookup::lowerButRevision).toList();
      if (lower.equals(parts) || !NOT_FOUND.contains(e.code())) {
        throw e;
      }
      return find(identifier(lower));
    }
  }

  private Table read(Meaning meaning) {
    if (meaning.metadata() == MetadataTableType.POSITION_DELETES) {
      throw new Failure(
          "TABLE_NOT_FOUND",
          "The metadata table position_deletes cannot be read here",
          "delete_files lists the files that hold them.");
    }
    Table table = session.read(context.currentRef().name(), meaning.table());
    return meaning.metadata() == null
        ? table
        : MetadataTableUtils.createMetadataTableInstance(table, meaning.metadata());
  }

  private static Optional<Meaning> asMetadata(TableIdentifier name) {
    Matcher suffixed = SUFFIXED.matcher(name.name());
    if (suffixed.matches()) {
      String table = suffixed.group(1) + requireNonNullElse(suffixed.group(3), "");
      return metadata(TableIdentifier.of(name.namespace(), table), suffixed.group(2));
    }
    String[] levels = name.namespace().levels().clone();
    String[] typeAndRevision = name.name().split("@", 2);
    if (typeAndRevision.length == 2) {
      levels[levels.length - 1] += "@" + typeAndRevision[1];
    }
    return levels.length < 2
        ? Optional.empty()
        : metadata(TableIdentifier.of(levels), typeAndRevision[0]);
  }

  private static Optional<Meaning> metadata(TableIdentifier table, String type) {
    return Optional.ofNullable(MetadataTableType.from(type))
        .map(found -> new Meaning(table, found));
  }

  private static TableIdentifier identifier(List<String> parts) {
    return Identifiers.table(DottedName.join(parts));
  }

  private static String lowerButRevision(String part) {
    int at = part.contains("@") ? part.indexOf('@') : part.length();
    return part.substring(0, at).toLowerCase(Locale.ROOT) + part.substring(at);
  }
}
