package io.moraine.server.api;

import io.moraine.client.api.Page;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.parameters.Parameter;
import org.eclipse.microprofile.openapi.models.security.SecurityScheme;

/** Adds to the OpenAPI document what the routes' signatures do not show. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public final class ApiDescription implements OASFilter {
  private static final String REVISION =
      "A branch, a tag, a commit id or a unique prefix of one, REV~N, or BRANCH@TIME.";
  private static final String BEARER = "bearer";
  private static final String DOTTED = "A dotted name; a part that holds a dot goes in backticks.";
  private static final Map<String, String> PARAMETERS =
      Map.ofEntries(
          Map.entry("rev", REVISION + " The default branch when absent."),
          Map.entry("from", REVISION),
          Map.entry("to", REVISION),
          Map.entry("table", DOTTED),
          Map.entry("namespace", DOTTED + " The whole catalog when absent."),
          Map.entry("name", "The name of a branch or tag."),
          Map.entry("ref", "The name of a branch or tag, which may have been deleted."),
          Map.entry("commit", REVISION),
          Map.entry("webhook", "The name of a webhook."),
          Map.entry("id", "The id of a job, a token or a grant."),
          Map.entry("principal", "The name of a principal."),
          Map.entry("role", "The name of a role."),
          Map.entry("action", "Only events with this action, such as token.create."),
          Map.entry("requestId", "Only the events of the request with this X-Request-Id."),
          Map.entry("since", "Only events from this time on, in ISO 8601 with an offset."),
          Map.entry("until", "Only events before this time, in ISO 8601 with an offset."),
          Map.entry("kind", "gc, compact, expire, verify or expire-branches; any when absent."),
          Map.entry(
              "state",
              "queued, running, succeeded, failed, cancelled or interrupted; any when absent."),
          Map.entry("search", "Only names that contain this, ignoring case."),
          Map.entry("depth", "1 for the namespace's direct children. Any depth when absent."),
          Map.entry("author", "Only commits whose author contains this, ignoring case."),
          Map.entry("exclude", "A revision whose commits are left out."),
          Map.entry("prefix", "Only refs whose names start with this."),
          Map.entry("type", "branch or tag; either when absent."),
          Map.entry("expected", "Refuse unless the ref is at this commit."),
          Map.entry(
              "limit",
              "Items on a page: %d when absent, and at most %d."
                  .formatted(ApiRequests.DEFAULT_LIMIT, ApiRequests.MAX_LIMIT)),
          Map.entry(
              "key",
              "The columns that identify a row, with commas between them. The table's identifier"
                  + " fields when absent, and no key when empty."),
          Map.entry("columns", "Columns, with commas between them. All when absent."),
          Map.entry("filter", "An SQL condition that compares columns with constants."),
          Map.entry("version", "A version of the policy. The current one when absent."),
          Map.entry("branch", "The name of a branch, which need not exist."),
          Map.entry("pageToken", "The nextPageToken of the page before."));
  private static final Set<String> REQUIRED_PARAMETERS =
      Set.of("from", "to", "name", "ref", "webhook", "id");

  @Override
  public Parameter filterParameter(Parameter parameter) {
    if (Set.of("limit", "depth").contains(parameter.getName())) {
      parameter.setSchema(OASFactory.createSchema().addType(Schema.SchemaType.INTEGER));
    }
    boolean isRequired =
        REQUIRED_PARAMETERS.contains(parameter.getName())
            || Boolean.TRUE.equals(parameter.getRequired());
    if (parameter.getDescription() == null) {
      parameter.setDescription(PARAMETERS.get(parameter.getName()));
    }
    return parameter.required(isRequired);
  }

  @Override
  public Operation filterOperation(Operation operation) {
    var error = OASFactory.createMediaType().schema(OASFactory.createSchema().ref("ApiError"));
    operation
        .getResponses()
        .setDefaultValue(
            OASFactory.createAPIResponse()
                .description("An error")
                .content(OASFactory.createContent().addMediaType("application/json", error)));
    return operation;
  }

  @Override
  public void filterOpenAPI(OpenAPI document) {
    document
        .getComponents()
        .addSecurityScheme(
            BEARER,
            OASFactory.createSecurityScheme()
                .type(SecurityScheme.Type.HTTP)
                .scheme("bearer")
                .description("Needed when the server runs with --auth."));
    document.addSecurityRequirement(OASFactory.createSecurityRequirement().addScheme(BEARER));
    document.getPaths().getPathItem("/api/v1/sign-in").getGET().setSecurity(List.of());
    document
        .getComponents()
        .getSchemas()
        .forEach(
            (name, schema) ->
                recordNamed(name).map(ApiRequests::requiredFields).ifPresent(schema::setRequired));
  }

  /** A page of commits is called PageCommit. */
  private static Optional<Class<?>> recordNamed(String schema) {
    try {
      Class<?> type =
          schema.startsWith("Page")
              ? Page.class
              : Class.forName(Page.class.getPackageName() + "." + schema);
      return type.isRecord() ? Optional.of(type) : Optional.empty();
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
  }
}
