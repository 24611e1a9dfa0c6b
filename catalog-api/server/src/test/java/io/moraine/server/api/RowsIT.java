package io.moraine.server.api;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.RowChange;
import io.moraine.client.api.RowColumn;
import io.moraine.client.api.RowDiff;
import io.moraine.client.api.RowDiffRequest;
import io.moraine.client.api.RowPreview;
import io.moraine.client.api.RowPreviewRequest;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The routes that read rows. The last commit changes row 2, removes row 3 and adds a row. */
@ExtendWith(SharedServer.class)
class RowsIT {
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");
  private static final long LARGE = (1L << 53) + 1;
  private static final Schema SCHEMA =
      new Schema(
          List.of(
              required(1, "id", Types.LongType.get()),
              optional(2, "price", Types.DecimalType.of(9, 2)),
              optional(3, "count", Types.IntegerType.get())),
          Set.of(1));

  private final RESTCatalog engine = new RESTCatalog();
  private Rest rest;
  private MoraineClient client;
  private RowDiffRequest request;
  private String diffPath;
  private String rowsPath;

  @BeforeEach
  void write(Rest branch) throws IOException {
    rest = branch;
    client = rest.server().client();
    engine.initialize(
        "lake",
        Map.of(
            "uri", rest.server().icebergUrl().toString(),
            "warehouse", rest.revision(),
            "io-impl", LocalFileIO.class.getName()));
    String folder = engine.createTable(NAME, SCHEMA).location();
    overwrite(folder, Map.of(1L, "1.00", 2L, "2.00", 3L, "3.00"));
    String before = rest.tip().id();
    overwrite(folder, Map.of(1L, "1.00", 2L, "2.50", LARGE, "4.00"));
    request = RowDiffRequest.of(before, rest.revision(), "db.t");
    diffPath = "/api/v1/row-diff?table=db.t&from=" + before + "&to=" + rest.tip().id();
    rowsPath = "/api/v1/rows?table=db.t&rev=" + rest.tip().id();
  }

  @AfterEach
  void close() throws IOException {
    engine.close();
  }

  @Test
  void aDiffKeepsEveryDigit() {
    assertThat(rest.get(diffPath).expect(200).json().get("items").toString().replace('"', '\''))
        .isEqualTo(
            "[{'change':'changed','before':['2','2.00',null],'after':['2','2.50',null],'changedColumns':['price']},"
                + "{'change':'removed','before':['3','3.00',null],'changedColumns':[]},"
                + "{'change':'added','after':['9007199254740993','4.00',null],'changedColumns':[]}]");
    assertThat(client.rowDiff(request.withKey(List.of()), PageRequest.first(1)))
        .extracting(RowDiff::key, RowDiff::added, RowDiff::removed, RowDiff::changed)
        .containsExactly(List.of(), 2L, 2L, 0L);
  }

  @Test
  void pagesStayAtTheirCommitsAndFollowARename() {
    engine.renameTable(NAME, TableIdentifier.of("db", "renamed"));
    RowDiff first = client.rowDiff(request, PageRequest.first(2));
    engine.dropTable(TableIdentifier.of("db", "renamed"), false);
    var next = new PageRequest(2, first.nextPageToken());
    RowDiff second = client.rowDiff(request, next);

    assertThat(first.items()).map(RowChange::change).containsExactly("changed", "removed");
    assertThat(second.items()).map(RowChange::change).containsExactly("added");
    assertThat(second)
        .extracting(
            RowDiff::to, RowDiff::added, RowDiff::removed, RowDiff::changed, RowDiff::nextPageToken)
        .containsExactly(first.to(), 1L, 1L, 1L, null);
    assertThatThrownBy(() -> client.rowDiff(request.withKey(List.of("price")), next))
        .hasMessageContaining("page token");
    assertThat(client.rowDiff(request, PageRequest.first(1)).removed()).isEqualTo(3);
  }

  @Test
  void aPreviewFiltersAndSelects() {
    var all = RowPreviewRequest.of(rest.revision(), "db.t");

    assertThat(client.rows(all, 2))
        .matches(RowPreview::truncated)
        .extracting(p -> p.rows().size())
        .isEqualTo(2);
    assertThat(client.rows(all.withColumns(List.of("count", "ID")).withFilter("price > 2.5"), 1))
        .isEqualTo(
            new RowPreview(
                rest.tip().id(),
                List.of(new RowColumn("count", "int"), new RowColumn("id", "long")),
                List.of(Arrays.asList(null, String.valueOf(LARGE))),
                false));
  }

  @Test
  void badRequestsNameTheirCause() {
    rest.createView("v");
    rest.get(diffPath + "&key=id,nope")
        .expectCode(400, "INVALID_REQUEST")
        .saying("no column 'nope'");
    rest.get(diffPath + "&pageToken=abc").expectCode(400, "INVALID_REQUEST");
    rest.get(diffPath.replace("db.t", "db.u")).expectCode(404, "TABLE_NOT_FOUND");
    rest.get(rowsPath + "&columns=nope")
        .expectCode(400, "INVALID_REQUEST")
        .saying("no column nope");
    rest.get(rowsPath + "&filter=id").expectCode(400, "INVALID_REQUEST").saying("filter");
    rest.get(rowsPath + "&limit=0").expectCode(400, "INVALID_REQUEST");
    assertThatThrownBy(() -> client.rows(RowPreviewRequest.of(rest.revision(), "db.v"), 1))
        .hasMessageContaining("is a view");
  }

  @Test
  void aFileOutsideTheWarehouseIsNotRead(@TempDir Path elsewhere) throws IOException {
    overwrite(elsewhere.toString(), Map.of(9L, "9.00"));

    for (Runnable read :
        List.<Runnable>of(
            () -> client.rowDiff(request, PageRequest.first(1)),
            () -> client.rows(RowPreviewRequest.of(rest.revision(), "db.t"), 1))) {
      assertThatThrownBy(read::run)
          .isInstanceOfSatisfying(
              MoraineException.class, e -> assertThat(e.code()).isEqualTo("LOCATION_REFUSED"));
    }
  }

  private void overwrite(String folder, Map<Long, String> prices) throws IOException {
    Table table = engine.loadTable(NAME);
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(folder + "/" + UUID.randomUUID() + ".parquet"))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    try (writer) {
      new TreeMap<>(prices)
          .forEach(
              (id, price) ->
                  writer.write(
                      GenericRecord.create(SCHEMA).copy("id", id, "price", new BigDecimal(price))));
    }
    table
        .newOverwrite()
        .overwriteByRowFilter(Expressions.alwaysTrue())
        .addFile(writer.toDataFile())
        .commit();
  }
}
