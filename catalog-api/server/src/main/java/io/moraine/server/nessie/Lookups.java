package io.moraine.server.nessie;

import io.moraine.core.Catalog;
import io.moraine.core.error.CatalogException;
import io.moraine.core.keyed.Address;
import io.moraine.core.keyed.Place;
import io.moraine.server.http.Callers;
import io.moraine.server.operations.MemoryShare;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.Collection;

/** Resolves the references of a request, for its caller. */
@Singleton
final class Lookups {
  /** What an item of a reply takes, at a guess: its records, and its JSON. */
  private static final int ITEM_BYTES = 400;

  private final Catalog catalog;

  Lookups(Catalog catalog) {
    this.catalog = catalog;
  }

  Address address(String inPath) {
    return Addresses.parse(inPath, catalog.revisions().defaultBranch());
  }

  Address address(String name, String hash) {
    return Addresses.of(name, hash, catalog.revisions().defaultBranch());
  }

  Place find(RoutingContext http, Address address) {
    return catalog.keyed().places().find(Callers.accessOf(http), address);
  }

  Place find(RoutingContext http, String inPath) {
    return find(http, address(inPath));
  }

  /** The ref that a write goes to, which must come with the hash that the client last saw. */
  Address target(String inPath) {
    Address address = address(inPath);
    if (address.ref() == null) {
      throw CatalogException.invalid("A write needs the name of a reference");
    }
    return Addresses.requireHash(address, "A write to " + address.ref());
  }

  /** Lists have no bound of their own, as some clients read only the first page. */
  static void reserveFor(Collection<?> items) {
    MemoryShare.reserveReply((long) ITEM_BYTES * items.size());
  }
}
