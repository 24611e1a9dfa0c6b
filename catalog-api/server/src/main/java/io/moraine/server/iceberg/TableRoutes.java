package io.moraine.server.iceberg;

import io.moraine.core.Catalog;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.table.Tables;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.server.http.RequestBodies;
import io.moraine.server.storage.Offer;
import io.moraine.server.storage.StagedTable;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.metrics.ScanReport;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;

/** Tables and transactions. */
@Path("/iceberg/v1")
public final class TableRoutes {
  private static final String TABLES = "/{prefix}/namespaces/{namespace}/tables";
  static final String TABLE = TABLES + "/{table}";
  private static final String ALL_SNAPSHOTS = "all";
  private static final String REF_SNAPSHOTS = "refs";

  private final Catalog catalog;
  private final RequestBodies bodies;
  private final EngineMetrics metrics;
  private final Delegations delegations;

  TableRoutes(
      Catalog catalog, RequestBodies bodies, EngineMetrics metrics, Delegations delegations) {
    this.catalog = catalog;
    this.bodies = bodies;
    this.metrics = metrics;
    this.delegations = delegations;
  }

  @GET
  @Path(TABLES)
  public Response list(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    return IcebergCall.identifiers(
        catalog
            .namespaces()
            .list(
                call.access(), call.revision(), call.namespace(), EntryKind.TABLE, call.paging()));
  }

  @POST
  @Path(TABLES)
  public Response create(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    CreateTableRequest request = call.body(CreateTableRequest.class);
    Name name = call.namespace().child(request.name());
    if (request.stageCreate()) {
      StagedTable staged = StagedTable.of(request);
      TableMetadata table =
          catalog.tables().stageCreate(call.context(), name, request, staged.idFor(call.access()));
      Offer offer = delegations.offerForStaged(call, name, table, staged);
      return IcebergJson.object(
              offer,
              out -> {
                out.writeFieldName("metadata");
                TableMetadataParser.toJson(table, out);
                offer.writeFields(out);
              })
          .build();
    }
    return written(call, name, catalog.tables().create(call.context(), name, request));
  }

  @POST
  @Path("/{prefix}/namespaces/{namespace}/register")
  public Response register(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    RegisterTableRequest request = call.body(RegisterTableRequest.class);
    Name name = call.namespace().child(request.name());
    return written(call, name, catalog.tables().register(call.context(), name, request));
  }

  @GET
  @Path(TABLE)
  public Response load(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    String snapshots = call.query("snapshots").orElse(ALL_SNAPSHOTS).toLowerCase(Locale.ROOT);
    if (!snapshots.equals(ALL_SNAPSHOTS) && !snapshots.equals(REF_SNAPSHOTS)) {
      throw CatalogException.invalid("snapshots must be 'all' or 'refs'");
    }
    MetadataFile<TableMetadata> file =
        catalog.tables().load(call.access(), call.revision(), call.name());
    Offer offer = delegations.offer(call, call.name(), file.metadata());
    String tag = entityTag(file, snapshots, offer);
    if (http.request().headers().getAll("If-None-Match").stream()
        .anyMatch(known -> known.contains(tag) || known.equals("*"))) {
      return Response.notModified().header("ETag", tag).build();
    }
    if (snapshots.equals(REF_SNAPSHOTS)) {
      file = withoutUnnamedSnapshots(file);
    }
    return IcebergJson.ok(file, offer).header("ETag", tag).build();
  }

  @HEAD
  @Path(TABLE)
  public void exists(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    catalog.relations().require(call.access(), EntryKind.TABLE, call.revision(), call.name());
  }

  @POST
  @Path(TABLE)
  public Response commit(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    return written(
        call,
        call.name(),
        catalog.tables().commit(call.context(), new Tables.Update(call.name(), call.commitBody())));
  }

  /** A purge is a plain drop: other branches and commits may still need the files. */
  @DELETE
  @Path(TABLE)
  public void drop(RoutingContext http) {
    IcebergCall call = IcebergCall.of(http);
    catalog.relations().drop(call.context(), EntryKind.TABLE, call.name());
  }

  @POST
  @Path("/{prefix}/tables/rename")
  public void rename(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    RenameTableRequest request = call.body(RenameTableRequest.class);
    catalog
        .relations()
        .rename(
            call.context(),
            EntryKind.TABLE,
            IcebergCall.nameOf(request.source()),
            IcebergCall.nameOf(request.destination()));
  }

  @POST
  @Path("/{prefix}/transactions/commit")
  public void commitTransaction(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    List<Tables.Update> updates =
        call.transactionBody().tableChanges().stream()
            .map(change -> new Tables.Update(IcebergCall.nameOf(change.identifier()), change))
            .toList();
    catalog.tables().commitAll(call.context(), updates);
  }

  @POST
  @Path(TABLE + "/metrics")
  public void report(RoutingContext http, InputStream body) {
    IcebergCall call = IcebergCall.of(http, bodies, body);
    ReportMetricsRequest request = call.body(ReportMetricsRequest.class);
    if (request.report() instanceof ScanReport) {
      catalog.relations().require(call.access(), EntryKind.TABLE, call.revision(), call.name());
    } else {
      // A staged create reports its first commit before the table exists.
      catalog
          .revisions()
          .sights()
          .look(call.access(), call.revision())
          .require(call.namespace())
          .require(EntryKind.NAMESPACE, call.namespace());
    }
    metrics.record(request.report());
  }

  /**
   * Statistics stay, since a client that later fetches the other snapshots does not fetch those.
   */
  private static MetadataFile<TableMetadata> withoutUnnamedSnapshots(
      MetadataFile<TableMetadata> file) {
    TableMetadata whole = file.metadata();
    TableMetadata.Builder part =
        TableMetadata.buildFrom(whole)
            .withMetadataLocation(file.location())
            .suppressHistoricalSnapshots();
    whole.statisticsFiles().forEach(part::setStatistics);
    whole.partitionStatisticsFiles().forEach(part::setPartitionStatistics);
    return MetadataFile.servedAs(file.location(), part.discardChanges().build());
  }

  private Response written(IcebergCall call, Name name, MetadataFile<TableMetadata> file) {
    Offer offer = delegations.offerAfterWrite(call, name, file.metadata());
    return IcebergJson.ok(file, offer)
        .header("ETag", entityTag(file, ALL_SNAPSHOTS, offer))
        .build();
  }

  /**
   * The size is part of it, as a file's unsafe properties are corrected when it is served. So is
   * the offer, or a 304 would leave a client with old credentials.
   */
  private static String entityTag(MetadataFile<?> file, String snapshots, Offer offer) {
    return "\"%s-%s%s\""
        .formatted(
            Hash.of(new Encoder().text(file.location()).number(file.json().length).toBytes()),
            snapshots,
            offer.version());
  }
}
