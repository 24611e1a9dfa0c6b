package io.moraine.server.storage;

import io.moraine.core.access.Access;
import io.moraine.format.storage.TableFolders;
import java.util.Optional;

/**
 * A table whose files a caller wants, and what the catalog lets that caller do with it.
 *
 * @param path of the table's routes, relative to the catalog's URI
 * @param ticket present while the table is staged
 */
public record Subject(
    Access access, TableFolders folders, Use use, String path, Optional<String> ticket) {
  /** The name of the query parameter, and of the signing property, that carries a ticket. */
  public static final String TICKET = "staged";

  public Subject toRead() {
    return new Subject(access, folders, Use.READ, path, ticket);
  }

  String route(String name) {
    return path + "/" + name + ticket.map(text -> "?" + TICKET + "=" + text).orElse("");
  }
}
