package io.moraine.server.api;

import io.moraine.client.api.CancelRequest;
import io.moraine.client.api.CompactRequest;
import io.moraine.client.api.ExpireRequest;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.client.api.Page;
import io.moraine.client.api.Schedule;
import io.moraine.client.api.VerifyRequest;
import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.error.CatalogException;
import io.moraine.core.job.Schedules;
import io.moraine.core.policy.Durations;
import io.moraine.core.policy.Routine;
import io.moraine.core.revision.Paging;
import io.moraine.core.write.Caller;
import io.moraine.server.http.Callers;
import io.moraine.server.identity.AuditHook;
import io.moraine.server.job.JobKind;
import io.moraine.server.job.Jobs;
import io.moraine.server.job.Tasks;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import java.io.InputStream;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.media.Content;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.eclipse.microprofile.openapi.annotations.parameters.RequestBody;
import org.eclipse.microprofile.openapi.annotations.responses.APIResponse;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

/** Work that the server does in the background. */
@Path("/api/v1")
@Tag(name = "Jobs")
public final class JobRoutes {
  private static final String JSON = "application/json";
  private static final String ACCEPTED = "The job, which may not have started yet";

  private final Catalog catalog;
  private final ApiRequests requests;
  private final AuditHook audit;
  private final Tasks tasks;
  private final Jobs jobs;

  JobRoutes(Catalog catalog, ApiRequests requests, Tasks tasks, Jobs jobs, AuditHook audit) {
    this.audit = audit;
    this.catalog = catalog;
    this.requests = requests;
    this.tasks = tasks;
    this.jobs = jobs;
  }

  @POST
  @Path("/jobs/gc")
  @ResponseStatus(202)
  @Operation(summary = "Start deleting the files and history that nothing retains")
  @RequestBody(
      required = true,
      content = @Content(mediaType = JSON, schema = @Schema(implementation = GcRequest.class)))
  @APIResponse(
      responseCode = "202",
      description = ACCEPTED,
      content = @Content(mediaType = JSON, schema = @Schema(implementation = Job.class)))
  public Job startGc(@Context RoutingContext http, InputStream body) {
    Callers.accessOf(http).requireAdministrator();
    GcRequest request = requests.read(http, body, GcRequest.class);
    return audit.administer(
        http,
        "gc.start",
        () -> jobs.start(tasks.gc(request), Callers.of(http)),
        job -> "job " + job.id());
  }

  @POST
  @Path("/jobs/compact")
  @ResponseStatus(202)
  @Operation(summary = "Start rewriting a table's files on one branch")
  @RequestBody(
      required = true,
      content = @Content(mediaType = JSON, schema = @Schema(implementation = CompactRequest.class)))
  @APIResponse(
      responseCode = "202",
      description = ACCEPTED,
      content = @Content(mediaType = JSON, schema = @Schema(implementation = Job.class)))
  public Job startCompact(@Context RoutingContext http, InputStream body) {
    CompactRequest request = requests.read(http, body, CompactRequest.class);
    Caller caller = Callers.of(http);
    return jobs.start(tasks.compact(request, caller), caller);
  }

  @POST
  @Path("/jobs/expire")
  @ResponseStatus(202)
  @Operation(summary = "Start expiring a table's snapshots on one branch")
  @RequestBody(
      required = true,
      content = @Content(mediaType = JSON, schema = @Schema(implementation = ExpireRequest.class)))
  @APIResponse(
      responseCode = "202",
      description = ACCEPTED,
      content = @Content(mediaType = JSON, schema = @Schema(implementation = Job.class)))
  public Job startExpire(@Context RoutingContext http, InputStream body) {
    ExpireRequest request = requests.read(http, body, ExpireRequest.class);
    Caller caller = Callers.of(http);
    return jobs.start(tasks.expire(request, caller), caller);
  }

  @POST
  @Path("/jobs/verify")
  @ResponseStatus(202)
  @Operation(summary = "Start checking the store's hashes, and that all retained files exist")
  @RequestBody(
      required = true,
      content = @Content(mediaType = JSON, schema = @Schema(implementation = VerifyRequest.class)))
  @APIResponse(
      responseCode = "202",
      description = ACCEPTED,
      content = @Content(mediaType = JSON, schema = @Schema(implementation = Job.class)))
  public Job startVerify(@Context RoutingContext http, InputStream body) {
    Callers.accessOf(http).requireAdministrator();
    requests.read(http, body, VerifyRequest.class);
    return audit.administer(
        http,
        "verify.start",
        () -> jobs.start(tasks.verify(), Callers.of(http)),
        job -> "job " + job.id());
  }

  @GET
  @Path("/job")
  @Operation(summary = "Get one job, with its progress or its result")
  public Job getJob(@Context RoutingContext http, @QueryParam("id") @Nullable String id) {
    return own(http, ApiRequests.required("id", id));
  }

  @GET
  @Path("/jobs")
  @Operation(summary = "List jobs, the newest first: all for an administrator, else the caller's")
  public Page<Job> listJobs(
      @Context RoutingContext http,
      @QueryParam("kind") @Nullable String kind,
      @QueryParam("state") @Nullable String state,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Access access = withGrants(http);
    return Replies.page(
        jobs.list(
            oneOf("kind", kind, JobKind.values()),
            oneOf("state", state, JobState.values()),
            access.isAdministrator() ? null : access.principal(),
            ApiRequests.paging(limit, token)));
  }

  @POST
  @Path("/job-cancellations")
  @Operation(summary = "Ask a job to stop, and return it as it stands")
  @RequestBody(
      required = true,
      content = @Content(mediaType = JSON, schema = @Schema(implementation = CancelRequest.class)))
  public Job cancelJob(@Context RoutingContext http, InputStream body) {
    Job job = own(http, requests.read(http, body, CancelRequest.class).id());
    Supplier<Job> cancel = () -> jobs.cancel(job.id(), Callers.of(http));
    return job.state().hasEnded()
        ? cancel.get()
        : audit.administer(http, "job.cancel", cancel, cancelled -> "job " + cancelled.id());
  }

  @GET
  @Path("/schedules")
  @Operation(summary = "List the policy's schedules, with their last and next runs")
  public Page<Schedule> listSchedules(
      @Context RoutingContext http,
      @QueryParam("limit") @Nullable String limit,
      @QueryParam("pageToken") @Nullable String token) {
    Callers.accessOf(http).requireToReadEverything();
    Paging paging = ApiRequests.paging(limit, token);
    List<Schedules.Status> all = catalog.schedules().statuses();
    long from = paging.position(Decoder::number).orElse(0L);
    Stream<Integer> places = IntStream.range(0, all.size()).boxed().filter(at -> at >= from);
    return Replies.page(
        paging.take(places, at -> new Encoder().number(at)), at -> reply(all.get(at)));
  }

  /** A job names tables and files, so only administrators see those of others. */
  private Job own(RoutingContext http, String id) {
    Access access = withGrants(http);
    Job job = jobs.get(id);
    if (job.scheduled() || !job.author().equals(access.principal())) {
      access.requireAdministrator();
    }
    return job;
  }

  private static Access withGrants(RoutingContext http) {
    Access access = Callers.accessOf(http);
    if (access.grants().isEmpty()) {
      throw access.denial("a grant of write on any ref");
    }
    return access;
  }

  private static Schedule reply(Schedules.Status status) {
    Routine routine = status.routine();
    Routine.OfTables scope = routine instanceof Routine.OfTables ofTables ? ofTables : null;
    return new Schedule(
        JobKind.of(routine).word(),
        scope == null ? null : scope.branches().text(),
        scope == null ? null : scope.tables().text(),
        Durations.text(routine.every()),
        status.lastRun(),
        status.nextRun());
  }

  private static <E extends Enum<E>> @Nullable E oneOf(
      String parameter, @Nullable String word, E[] choices) {
    if (word == null) {
      return null;
    }
    List<String> words = Stream.of(choices).map(Replies::word).toList();
    if (!words.contains(word)) {
      throw CatalogException.invalid(
          "%s must be one of %s, not '%s'".formatted(parameter, String.join(", ", words), word));
    }
    return choices[words.indexOf(word)];
  }
}
