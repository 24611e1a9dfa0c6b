package io.moraine.server.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.api.Audit;
import io.moraine.client.api.CheckReport;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.MergeRequest;
import io.moraine.core.Catalog;
import io.moraine.core.audit.Reports;
import io.moraine.core.write.Caller;
import io.moraine.core.write.WriteContext;
import io.moraine.format.check.Finding;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** Previews of merges, and the checks that clients run on them. */
@Path("/api/v1")
@Tag(name = "Policies")
public final class AuditRoutes {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Catalog catalog;
  private final ApiRequests requests;
  private final MergeReplies merges;
  private final CheckReplies checks;

  AuditRoutes(Catalog catalog, ApiRequests requests, MergeReplies merges, CheckReplies checks) {
    this.catalog = catalog;
    this.requests = requests;
    this.merges = merges;
    this.checks = checks;
  }

  @POST
  @Path("/audits")
  @Operation(summary = "Make a readable preview of a merge, and run the built-in checks on it")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = MergeRequest.class)))
  @APIResponse(
      responseCode = "200",
      description = "The preview and every check, whether or not they pass",
      content =
          @Content(mediaType = "application/json", schema = @Schema(implementation = Audit.class)))
  public Response audit(@Context RoutingContext http, InputStream body) {
    MergeRequest request = requests.read(http, body, MergeRequest.class);
    WriteContext context = MergeRequests.context(http, request.target(), request.message());
    return merges.ofAudit(
        catalog.merges().audit(context, MergeRequests.options(request)),
        context,
        "merge %s into %s".formatted(request.source(), request.target()));
  }

  @POST
  @Path("/check-reports")
  @Operation(summary = "Report the result of an sql or external check on a preview")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = CheckReport.class)))
  public CheckResult report(@Context RoutingContext http, InputStream body) {
    CheckReport report = requests.read(http, body, CheckReport.class);
    Caller caller = Callers.of(http);
    Finding finding =
        new Finding(
            report.passed(),
            report.count(),
            requireNonNullElse(report.message(), "Reported by " + caller.name()),
            ApiRequests.items("columns", report.columns(), name -> name),
            ApiRequests.items(
                "rows",
                report.rows(),
                row -> row.stream().<JsonNode>map(JSON::valueToTree).toList()));
    var given =
        new Reports.Report(
            report.name(), finding, report.link(), requireNonNullElse(report.millis(), 0L));
    return checks.announce(catalog.reports().file(report.preview(), given, caller), caller);
  }
}
