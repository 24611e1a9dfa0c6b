package io.moraine.server.nessie;

import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import io.moraine.testkit.MoraineServer;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.model.ContentKey;

/** Nessie's clients and Iceberg's REST client, on a new branch of the shared server. */
@ExtendWith(SharedServer.class)
abstract class BesideRest {
  static final TableIdentifier ORDERS = TableIdentifier.of("db", "orders");
  static final TableIdentifier LINES = TableIdentifier.of("db", "lines");
  static final ContentKey ORDERS_KEY = ContentKey.of("db", "orders");

  private Clients clients;
  Rest http;
  String trunk;
  @AutoClose NessieApiV2 api;
  @AutoClose NessieCatalog nessie;
  @AutoClose RESTCatalog rest;
  @AutoClose NessieCatalog forked;

  @BeforeEach
  void connect(MoraineServer server, Rest onBranch) {
    http = onBranch;
    trunk = onBranch.revision();
    clients = new Clients(server, SharedServer.allowedFolder(server), null);
    api = clients.api();
    nessie = clients.nessie(trunk);
    rest = clients.rest(trunk);
  }

  String fork() {
    String branch = http.fork("etl").revision();
    forked = clients.nessie(branch);
    return branch;
  }
}
