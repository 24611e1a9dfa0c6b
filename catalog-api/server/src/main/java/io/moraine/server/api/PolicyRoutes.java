package io.moraine.server.api;

import io.moraine.client.api.Page;
import io.moraine.client.api.Policy;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.Protection;
import io.moraine.core.Catalog;
import io.moraine.core.access.Privilege;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.policy.Check;
import io.moraine.core.policy.Policies;
import io.moraine.core.ref.Lifetimes;
import io.moraine.core.revision.Revisions;
import io.moraine.server.http.Callers;
import io.moraine.server.identity.AuditHook;
import io.moraine.server.job.Tasks;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;

/** The policy and its history. */
@Path("/api/v1")
@Tag(name = "Policies")
public final class PolicyRoutes {
  private static final int MAX_NAMES_SHOWN = 5;

  private final Policies policies;
  private final Lifetimes lifetimes;
  private final Revisions revisions;
  private final ApiRequests requests;
  private final AuditHook audit;
  private final Tasks tasks;

  PolicyRoutes(Catalog catalog, ApiRequests requests, Tasks tasks, AuditHook audit) {
    this.audit = audit;
    this.tasks = tasks;
    this.policies = catalog.policies();
    this.revisions = catalog.revisions();
    this.lifetimes = catalog.lifetimes();
    this.requests = requests;
  }

  @GET
  @Path("/policy")
  @Operation(summary = "Get the policy in force, or an earlier version")
  public Policy getPolicy(
      @Context RoutingContext http, @QueryParam("version") @Nullable String version) {
    Callers.accessOf(http).requireToReadEverything();
    if (version != null && !version.matches("\\d{1,18}")) {
      throw CatalogException.invalid("version must be a number, not '%s'".formatted(version));
    }
    return reply(version == null ? policies.current() : policies.version(Long.parseLong(version)));
  }

  @GET
  @Path("/policies")
  @Operation(summary = "List the versions of the policy, the newest first")
  public Page<Policy> listPolicies(
      @Context RoutingContext http,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Callers.accessOf(http).requireToReadEverything();
    return Replies.page(policies.history(ApiRequests.paging(limit, token)), PolicyRoutes::reply);
  }

  @POST
  @Path("/policies")
  @Operation(summary = "Replace the policy")
  @RequestBody(
      required = true,
      content =
          @Content(
              mediaType = "application/json",
              schema = @Schema(implementation = PolicyRequest.class)))
  public Policy applyPolicy(@Context RoutingContext http, InputStream body) {
    Callers.accessOf(http).requireAdministrator();
    PolicyRequest request = requests.read(http, body, PolicyRequest.class);
    Policies.Version next =
        policies.prepare(
            request.text(), Callers.of(http).name(), request.message(), request.expectedVersion());
    List<String> warnings =
        Stream.of(
                next.policy().warnings().stream(),
                next.policy().namedBranches().stream().flatMap(name -> absence(name).stream()),
                next.policy().housekeeping().routines().stream()
                    .flatMap(routine -> tasks.doubtAbout(routine).stream()),
                overdue(next).stream())
            .flatMap(Function.identity())
            .toList();
    return Boolean.TRUE.equals(request.dryRun())
        ? reply(next, warnings)
        : audit.administer(
            http,
            "policy.apply",
            () -> reply(policies.apply(next), warnings),
            policy -> "version " + policy.version());
  }

  /** Lifetimes count from before the policy, so its first effect can be to delete branches. */
  private Optional<String> overdue(Policies.Version version) {
    Instant now = Instant.now();
    List<String> names =
        lifetimes
            .under(version.policy())
            .filter(mortal -> !mortal.expiry().at().isAfter(now))
            .map(mortal -> mortal.branch().name().value())
            .toList();
    int more = names.size() - MAX_NAMES_SHOWN;
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Under this policy, these branches expire at once: "
                + String.join(", ", names.stream().limit(MAX_NAMES_SHOWN).toList())
                + (more > 0 ? " and %d more".formatted(more) : ""));
  }

  /** A misspelt name leaves the real branch open. It is no error, as the branch may come later. */
  private Optional<String> absence(String branch) {
    try {
      revisions.requireRef(branch);
      return Optional.empty();
    } catch (CatalogException e) {
      if (e.code() != ErrorCode.REF_NOT_FOUND) {
        throw e;
      }
      return Optional.of(
          "There is no branch '%s', so its rule protects nothing yet. %s"
              .formatted(branch, e.hint()));
    }
  }

  @GET
  @Path("/protection")
  @Operation(summary = "Say what the policy asks of a branch")
  public Protection getProtection(
      @Context RoutingContext http,
      @QueryParam("branch") @Parameter(required = true) @Nullable String branch) {
    String name = ApiRequests.required("branch", branch);
    Callers.accessOf(http).requireSome(Privilege.READ, name);
    var protection = policies.current().policy().protectionOf(name);
    return new Protection(
        name,
        protection.allowsDirectWrites(),
        protection.checks().stream().map(Check::name).toList());
  }

  private static Policy reply(Policies.Version version) {
    return reply(version, version.policy().warnings());
  }

  private static Policy reply(Policies.Version version, List<String> warnings) {
    boolean wasApplied = version.number() > 0;
    return new Policy(
        version.text(),
        version.number(),
        wasApplied ? version.author() : null,
        wasApplied ? Instant.ofEpochMilli(version.timeMillis()) : null,
        version.message(),
        warnings);
  }
}
