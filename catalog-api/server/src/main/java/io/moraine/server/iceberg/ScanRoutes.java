package io.moraine.server.iceberg;

import io.moraine.core.Catalog;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.format.plan.Page;
import io.moraine.format.plan.PageLimits;
import io.moraine.format.plan.PlanToken;
import io.moraine.format.plan.TablePlanner;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.WarehouseException;
import io.moraine.server.http.RequestBodies;
import io.moraine.server.operations.MemoryShare;
import io.moraine.server.storage.Offer;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.FetchScanTasksRequest;

/**
 * Scan planning. No server remembers a plan: each request loads the table for its caller, and reads
 * in it what its token says.
 */
@Path("/iceberg/v1")
public final class ScanRoutes {
  private static final String PLAN = TableRoutes.TABLE + "/plan";
  private static final String PLAN_BY_ID = PLAN + "/{plan-id}";

  /** An id must fit into a URL. A longer plan gets {@link #UNREPEATABLE} in its place. */
  private static final int MAX_ID_CHARS = 2000;

  private static final String UNREPEATABLE = "completed";
  private static final long HEAP_BYTES_PER_PAGE = 256L << 20;
  private static final int COPIES_OF_A_PAGE = 3;
  private static final int MAX_PAGES = 16;
  private static final int MAX_WAIT_SECONDS = 20;

  private final Catalog catalog;
  private final RequestBodies bodies;
  private final Delegations delegations;
  private final Semaphore pages =
      new Semaphore(
          (int)
              Math.max(
                  1, Math.min(MAX_PAGES, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_PAGE)),
          true);

  ScanRoutes(Catalog catalog, RequestBodies bodies, Delegations delegations) {
    this.catalog = catalog;
    this.bodies = bodies;
    this.delegations = delegations;
  }

  @POST
  @Path(PLAN)
  public Response plan(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    TableMetadata table = load(call);
    PlanToken plan = blamingRequest(() -> planner(table).plan(call.json()));
    String id = plan.toString();
    return completed(
        call, table, plan, Optional.of(id.length() <= MAX_ID_CHARS ? id : UNREPEATABLE));
  }

  @GET
  @Path(PLAN_BY_ID)
  public Response result(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    TableMetadata table = load(call);
    if (call.planId().equals(UNREPEATABLE)) {
      throw new CatalogException(
          ErrorCode.PLAN_NOT_FOUND,
          "This plan is too long for an id, so only its first reply has its result");
    }
    return completed(
        call, table, known(call.planId(), table, ErrorCode.PLAN_NOT_FOUND), Optional.empty());
  }

  /** There is nothing to release. */
  @DELETE
  @Path(PLAN_BY_ID)
  public void cancel(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    TableMetadata table = load(call);
    if (!call.planId().equals(UNREPEATABLE)) {
      known(call.planId(), table, ErrorCode.PLAN_NOT_FOUND);
    }
  }

  @POST
  @Path(TableRoutes.TABLE + "/tasks")
  public Response tasks(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    TableMetadata table = load(call);
    Page page =
        page(
            http,
            table,
            known(
                call.body(FetchScanTasksRequest.class).planTask(),
                table,
                ErrorCode.PLAN_TASK_NOT_FOUND));
    return IcebergJson.object(Offer.NONE, page::writeFields).build();
  }

  private Response completed(
      IcebergCall call, TableMetadata table, PlanToken plan, Optional<String> id) {
    Page page = page(call.http(), table, plan);
    Offer offer = delegations.offerForScan(call, table);
    return IcebergJson.object(
            offer,
            out -> {
              out.writeStringField("status", "completed");
              if (id.isPresent()) {
                out.writeStringField("plan-id", id.get());
              }
              offer.writeCredentials(out);
              page.writeFields(out);
            })
        .build();
  }

  private TableMetadata load(IcebergCall call) {
    return catalog.tables().load(call.access(), call.revision(), call.name()).metadata();
  }

  private TablePlanner planner(TableMetadata table) {
    return new TablePlanner(table, catalog.tableFiles().of(table), PageLimits.DEFAULT);
  }

  private PlanToken known(String token, TableMetadata table, ErrorCode otherwise) {
    return PlanToken.parse(token)
        .filter(planner(table)::knows)
        .orElseThrow(
            () ->
                new CatalogException(
                        otherwise,
                        "This is no plan of this table, or the table no longer has the snapshot"
                            + " that was planned")
                    .withHint("Plan the scan again."));
  }

  private Page page(RoutingContext http, TableMetadata table, PlanToken token) {
    try {
      if (!pages.tryAcquire(MAX_WAIT_SECONDS, TimeUnit.SECONDS)) {
        throw new CatalogException(ErrorCode.BUSY, "Too many scans are being planned")
            .withHint("Try again shortly, or let the engine plan the scan.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CatalogException(ErrorCode.SHUTTING_DOWN, "The server is stopping");
    }
    try {
      Page page = blamingRequest(() -> planner(table).page(token));
      // Planning changes nothing, so even a POST may be refused.
      MemoryShare.of(http).reserve((long) COPIES_OF_A_PAGE * page.chars());
      return page;
    } finally {
      pages.release();
    }
  }

  private static <T> T blamingRequest(Supplier<T> work) {
    try {
      return work.get();
    } catch (DataException e) {
      throw CatalogException.invalid(e.getMessage()).withHint(e.hint());
    } catch (WarehouseException e) {
      throw e.getCause() instanceof LocationRefusedException refused ? refused : e;
    }
  }
}
