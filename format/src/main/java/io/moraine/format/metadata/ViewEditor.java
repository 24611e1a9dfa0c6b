package io.moraine.format.metadata;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.apache.iceberg.view.ViewVersion;

/** Turns clients' requests into view metadata, as {@link TableEditor} does for tables. */
public final class ViewEditor {
  private static final int LAST_ADDED = -1;

  private ViewEditor() {}

  public static ViewMetadata create(CreateViewRequest request, UUID id, String defaultLocation) {
    return InvalidMetadataException.blamingInput(
        () -> {
          if (!request.viewVersion().representations().stream()
              .allMatch(SQLViewRepresentation.class::isInstance)) {
            throw new InvalidMetadataException("A view can only be represented by SQL");
          }
          ViewVersion version =
              ImmutableViewVersion.builder().from(request.viewVersion()).versionId(1).build();
          return ViewMetadata.builder()
              .assignUUID(id.toString())
              .setLocation(requireNonNullElse(request.location(), defaultLocation))
              .setProperties(request.properties())
              .setCurrentVersion(version, request.schema())
              .build();
        });
  }

  /** Checks the requirements and applies the updates; the result has no changes if none applied. */
  public static ViewMetadata apply(ViewMetadata base, UpdateTableRequest request) {
    return InvalidMetadataException.blamingInput(
        () -> {
          request.requirements().forEach(requirement -> requirement.validate(base));
          ViewMetadata.Builder builder = ViewMetadata.buildFrom(base);
          withExistingIds(base, request.updates()).forEach(update -> update.applyTo(builder));
          return builder.build();
        });
  }

  /** Iceberg's builder forgets what was "added last" if the view had it already. */
  private static List<MetadataUpdate> withExistingIds(
      ViewMetadata base, List<MetadataUpdate> updates) {
    int schemaId = LAST_ADDED;
    int versionId = LAST_ADDED;
    List<MetadataUpdate> resolved = new ArrayList<>();
    for (MetadataUpdate update : updates) {
      if (update instanceof MetadataUpdate.AddSchema add) {
        schemaId =
            base.schemas().stream()
                .filter(add.schema()::sameSchema)
                .map(Schema::schemaId)
                .findFirst()
                .orElse(LAST_ADDED);
        resolved.add(add);
      } else if (update instanceof MetadataUpdate.AddViewVersion add) {
        ImmutableViewVersion sent = ImmutableViewVersion.builder().from(add.viewVersion()).build();
        ImmutableViewVersion version =
            sent.schemaId() == LAST_ADDED ? sent.withSchemaId(schemaId) : sent;
        versionId = existingId(base, version);
        resolved.add(new MetadataUpdate.AddViewVersion(version));
      } else if (update instanceof MetadataUpdate.SetCurrentViewVersion set
          && set.versionId() == LAST_ADDED) {
        resolved.add(new MetadataUpdate.SetCurrentViewVersion(versionId));
      } else {
        resolved.add(update);
      }
    }
    return resolved;
  }

  private static int existingId(ViewMetadata base, ImmutableViewVersion added) {
    return base.versions().stream()
        .filter(
            old ->
                added
                    .withVersionId(old.versionId())
                    .withTimestampMillis(old.timestampMillis())
                    .equals(old))
        .map(ViewVersion::versionId)
        .findFirst()
        .orElse(LAST_ADDED);
  }

  /** The same view under another UUID, which Iceberg's builder does not allow. */
  public static ViewMetadata withId(ViewMetadata view, UUID id) {
    ObjectNode json = JsonUtil.parse(ViewMetadataParser.toJson(view), ObjectNode.class::cast);
    return ViewMetadataParser.fromJson(json.put("view-uuid", id.toString()));
  }
}
