package io.moraine.format.metadata;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.UUID;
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
          request.updates().forEach(update -> update.applyTo(builder));
          return builder.build();
        });
  }

  /** The same view under another UUID, which Iceberg's builder does not allow. */
  public static ViewMetadata withId(ViewMetadata view, UUID id) {
    ObjectNode json = JsonUtil.parse(ViewMetadataParser.toJson(view), ObjectNode.class::cast);
    return ViewMetadataParser.fromJson(json.put("view-uuid", id.toString()));
  }
}
