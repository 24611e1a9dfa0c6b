package io.moraine.bench.peer;

import io.moraine.bench.Branching;
import io.moraine.bench.Http;
import io.moraine.bench.ServerProcess;
import io.moraine.testkit.NessieServer;
import io.moraine.testkit.S3Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Nessie 0.99.0 on RocksDB with a 2 GB heap, and its API v2. */
record Nessie(Http http) implements Branching {
  static ServerProcess start(Path data, S3Server s3) {
    Map<String, String> io = s3.fileIoProperties();
    String options = "nessie.catalog.service.s3.default-options.";
    return new ServerProcess(
        port ->
            NessieServer.command(
                port,
                List.of(
                    "-Xmx2g",
                    "-Dnessie.version.store.type=ROCKSDB",
                    "-Dnessie.version.store.persist.rocks.database-path=" + data,
                    "-Dnessie.catalog.default-warehouse=w",
                    "-Dnessie.catalog.warehouses.w.location=" + s3.location("nessie"),
                    "-D" + options + "region=" + io.get("client.region"),
                    "-D" + options + "endpoint=" + s3.endpoint(),
                    "-D" + options + "path-style-access=true",
                    "-D" + options + "request-signing-enabled=false",
                    "-D" + options + "access-key=urn:nessie-secret:quarkus:key",
                    "-Dkey.name=" + io.get("s3.access-key-id"),
                    "-Dkey.secret=" + io.get("s3.secret-access-key"))));
  }

  @Override
  public String head(String branch) {
    return http.json("GET", "/api/v2/trees/" + branch, null)
        .path("reference")
        .path("hash")
        .asText();
  }

  @Override
  public void create(String branch, String from, String head) {
    http.send(
        "POST",
        "/api/v2/trees?type=BRANCH&name=" + branch,
        "{\"type\":\"BRANCH\",\"name\":\"" + from + "\",\"hash\":\"" + head + "\"}");
  }

  @Override
  public int diff(String from, String to) {
    return http.json("GET", "/api/v2/trees/" + from + "/diff/" + to, null).path("diffs").size();
  }

  @Override
  public void merge(String source, String sourceHead, String target, String targetHead) {
    http.send(
        "POST",
        "/api/v2/trees/" + target + "@" + targetHead + "/history/merge",
        "{\"fromRefName\":\"" + source + "\",\"fromHash\":\"" + sourceHead + "\"}");
  }

  @Override
  public Map<String, String> clientSettings(String branch) {
    return Map.of("uri", http.server() + "/iceberg/" + branch);
  }
}
