package io.moraine.server.nessie;

import static java.util.Objects.requireNonNull;

import io.moraine.core.Catalog;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.keyed.Address;
import io.moraine.core.keyed.Behaviors;
import io.moraine.core.keyed.Behaviors.Behavior;
import io.moraine.core.keyed.KeyConflict;
import io.moraine.core.keyed.KeyedMerges;
import io.moraine.core.keyed.Place;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeStep;
import io.moraine.core.write.WriteContext;
import io.moraine.server.api.CheckReplies;
import io.moraine.server.http.Callers;
import io.moraine.server.http.NessieError;
import io.moraine.server.http.NessieError.ContentKey;
import io.moraine.server.http.RequestBodies;
import io.moraine.versionstore.graph.Commit;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges and transplants. */
@Path(NessieError.ROOT)
public final class TransferRoutes {
  private static final String HISTORY = "/trees/{branch:" + Addresses.IN_PATH + "}/history";

  /** The flags have two spellings: that of the Java client, and that of the OpenAPI document. */
  private static final List<String> SHARED_FIELDS =
      List.of(
          "fromRefName",
          "message",
          "keyMergeModes",
          "defaultKeyMergeMode",
          "isDryRun",
          "dryRun",
          "isReturnConflictAsResult",
          "returnConflictAsResult",
          "isFetchAdditionalInfo",
          "fetchAdditionalInfo");

  private final Catalog catalog;
  private final RequestBodies bodies;
  private final Lookups lookups;
  private final CheckReplies checks;

  record Detail(ContentKey key, Behavior mergeBehavior, NessieError.@Nullable Conflict conflict) {}

  record Result(
      boolean wasApplied,
      boolean wasSuccessful,
      String targetBranch,
      String expectedHash,
      String effectiveTargetHash,
      String resultantTargetHash,
      List<Detail> details) {}

  TransferRoutes(Catalog catalog, RequestBodies bodies, Lookups lookups, CheckReplies checks) {
    this.catalog = catalog;
    this.bodies = bodies;
    this.lookups = lookups;
    this.checks = checks;
  }

  @POST
  @Path(HISTORY + "/merge")
  public Response merge(
      @Context RoutingContext http, @PathParam("branch") String branch, InputStream body) {
    Fields fields = read(http, body, "fromHash", "commitMeta");
    return run(
        http,
        branch,
        fields,
        "merge into",
        request ->
            catalog.keyed().merges().merge(request, source(http, fields, fields.text("fromHash"))));
  }

  @POST
  @Path(HISTORY + "/transplant")
  public Response transplant(
      @Context RoutingContext http, @PathParam("branch") String branch, InputStream body) {
    Fields fields = read(http, body, "hashesToTransplant");
    List<String> hashes = fields.texts("hashesToTransplant");
    if (hashes.isEmpty()) {
      throw fields.missing("hashesToTransplant");
    }
    catalog
        .settings()
        .limits()
        .check(Limit.TRANSACTION_TABLES, hashes.size(), "The number of commits");
    return run(
        http,
        branch,
        fields,
        "transplant onto",
        request ->
            catalog
                .keyed()
                .merges()
                .transplant(
                    request, hashes.stream().map(hash -> source(http, fields, hash)).toList()));
  }

  private Fields read(RoutingContext http, InputStream body, String... ownFields) {
    return Fields.of(bodies, http, body)
        .only(Stream.concat(SHARED_FIELDS.stream(), Stream.of(ownFields)).toArray(String[]::new));
  }

  private Place source(RoutingContext http, Fields fields, String hash) {
    return lookups.find(
        http,
        Addresses.requireHash(
            lookups.address(fields.optionalText("fromRefName").orElse(""), hash), "The source"));
  }

  /** As in Nessie, the target may have gone on from the hash that the client saw. */
  private Response run(
      RoutingContext http,
      String branch,
      Fields fields,
      String verb,
      Function<KeyedMerges.Request, MergeOutcome> operation) {
    Address target = lookups.target(branch);
    Commit expected = catalog.keyed().places().commit(Callers.accessOf(http), target);
    WriteContext context =
        CommitMeta.context(
            http,
            requireNonNull(target.ref()),
            fields.child("commitMeta").only("message", "author", "authors"),
            fields.optionalText("message"));
    Behaviors behaviors = behaviors(fields);
    boolean dryRun = fields.isTrue("isDryRun") || fields.isTrue("dryRun");
    boolean returnsConflicts =
        fields.isTrue("isReturnConflictAsResult") || fields.isTrue("returnConflictAsResult");

    MergeOutcome outcome = operation.apply(new KeyedMerges.Request(context, behaviors, dryRun));

    String attempt = "Cannot %s %s".formatted(verb, context.revision());
    List<KeyConflict> conflicts = outcome.conflicts().stream().map(Conflicts::of).toList();
    if (conflicts.isEmpty()) {
      announce(outcome, context, attempt);
    } else if (!returnsConflicts) {
      return Conflicts.reply(attempt, conflicts);
    }
    Result result =
        new Result(
            outcome.status() == MergeOutcome.Status.MERGED,
            conflicts.isEmpty(),
            context.revision(),
            expected.id().toString(),
            outcome.target().toString(),
            outcome.head().toString(),
            details(outcome, conflicts, behaviors));
    return Response.ok(result, MediaType.APPLICATION_JSON_TYPE).build();
  }

  /** Failed checks are a 403, since clients answer a conflict by trying again. */
  private void announce(MergeOutcome outcome, WriteContext context, String attempt) {
    checks.announce(outcome, context);
    if (outcome.status() == MergeOutcome.Status.REFUSED) {
      throw new CatalogException(
              ErrorCode.BRANCH_PROTECTED,
              "%s. Checks: %s".formatted(attempt, outcome.verdict().summary()))
          .withHint("Nothing was changed. `moraine audit` shows each result.");
    }
  }

  private static List<Detail> details(
      MergeOutcome outcome, List<KeyConflict> conflicts, Behaviors behaviors) {
    Map<Name, Optional<KeyConflict>> byKey = new LinkedHashMap<>();
    for (MergeStep step : outcome.steps()) {
      step.previousName().ifPresent(name -> byKey.put(name, Optional.empty()));
      byKey.put(step.name(), Optional.empty());
    }
    conflicts.forEach(conflict -> byKey.put(conflict.key(), Optional.of(conflict)));
    return byKey.entrySet().stream()
        .filter(each -> ContentKeys.isKey(each.getKey()))
        .map(
            each ->
                new Detail(
                    new ContentKey(each.getKey().parts()),
                    behaviors.of(each.getKey()),
                    each.getValue().map(Conflicts::write).orElse(null)))
        .toList();
  }

  private static Behaviors behaviors(Fields fields) {
    Map<Name, Behavior> byKey = new HashMap<>();
    for (Fields mode : fields.children("keyMergeModes")) {
      Name key = mode.only("key", "mergeBehavior").child("key").asKey();
      if (byKey.put(key, behavior(mode.text("mergeBehavior"))) != null) {
        throw CatalogException.invalid("%s has two merge behaviors".formatted(key));
      }
    }
    return new Behaviors(
        fields
            .optionalText("defaultKeyMergeMode")
            .map(TransferRoutes::behavior)
            .orElse(Behavior.NORMAL),
        byKey);
  }

  private static Behavior behavior(String name) {
    return Stream.of(Behavior.values())
        .filter(known -> known.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                CatalogException.invalid(
                    "A merge behavior is NORMAL, FORCE or DROP, not '%s'".formatted(name)));
  }
}
