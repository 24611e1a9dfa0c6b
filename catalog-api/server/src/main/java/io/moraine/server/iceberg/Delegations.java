package io.moraine.server.iceberg;

import io.moraine.core.Catalog;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.write.WriteContext;
import io.moraine.format.storage.TableFolders;
import io.moraine.format.text.Phrases;
import io.moraine.server.storage.Delegation;
import io.moraine.server.storage.Offer;
import io.moraine.server.storage.StagedTable;
import io.moraine.server.storage.StorageAccess;
import io.moraine.server.storage.Subject;
import io.moraine.server.storage.Use;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jboss.logging.Logger;

/** Finds the table that a request for storage access is about, and what its caller may do there. */
@Singleton
final class Delegations {
  private static final Logger LOG = Logger.getLogger(Delegations.class);

  private final Catalog catalog;
  private final StorageAccess storage;

  Delegations(Catalog catalog, StorageAccess storage) {
    this.catalog = catalog;
    this.storage = storage;
  }

  /** For a table that the caller has just been allowed to load. */
  Offer offer(IcebergCall call, Name name, TableMetadata table) {
    List<Delegation> modes = storage.agreed(call.delegations());
    return modes.isEmpty() ? Offer.NONE : storage.offer(modes, subject(call, name, table));
  }

  /** A write that has landed must be answered as a success. */
  Offer offerAfterWrite(IcebergCall call, Name name, TableMetadata table) {
    try {
      return offer(call, name, table);
    } catch (RuntimeException e) {
      LOG.warn(
          "A commit was answered without storage access: "
              + Phrases.oneLine(String.valueOf(e.getMessage())));
      return Offer.NONE;
    }
  }

  /** A scan's reply has room for credentials only. */
  Offer offerForScan(IcebergCall call, TableMetadata table) {
    List<Delegation> modes = storage.agreed(call.delegations());
    return modes.isEmpty()
        ? Offer.NONE
        : storage.offer(modes, subject(call, call.name(), table).toRead());
  }

  Offer offerForStaged(IcebergCall call, Name name, TableMetadata table, StagedTable staged) {
    List<Delegation> modes = storage.agreed(call.delegations());
    return modes.isEmpty() ? Offer.NONE : storage.offer(modes, subject(call, name, table, staged));
  }

  /** The table in the request's path, which with a ticket need not exist yet. */
  Subject find(IcebergCall call, Optional<String> ticket) {
    Name name = call.name();
    try {
      return subject(
          call, name, catalog.tables().load(call.access(), call.revision(), name).metadata());
    } catch (CatalogException e) {
      if (ticket.isEmpty()
          || (e.code() != ErrorCode.TABLE_NOT_FOUND && e.code() != ErrorCode.NAMESPACE_NOT_FOUND)) {
        throw e;
      }
      // Staging it again asks all that the first time did, of the grants and policies of now.
      StagedTable staged = StagedTable.parse(ticket.get());
      var context = new WriteContext(call.revision(), call.context().caller(), null, null, true);
      TableMetadata table =
          catalog
              .tables()
              .stageCreate(context, name, staged.asRequest(name), staged.idFor(call.access()));
      boolean isKnown =
          catalog.revisions().lake(call.revision()).byId(staged.idFor(call.access())).isPresent();
      if (isKnown || (staged.location() == null && storage.isCommitted(table.location()))) {
        // It was dropped or renamed since, perhaps to where the caller may not follow.
        throw e;
      }
      return subject(call, name, table, staged);
    }
  }

  private Subject subject(IcebergCall call, Name name, TableMetadata table) {
    Use use =
        catalog.relations().mayWrite(call.access(), call.revision(), name) ? Use.WRITE : Use.READ;
    return new Subject(
        call.access(), TableFolders.of(table), use, call.pathOf(name), Optional.empty());
  }

  private Subject subject(IcebergCall call, Name name, TableMetadata table, StagedTable staged) {
    Subject unborn = subject(call, name, table);
    return new Subject(
        unborn.access(),
        unborn.folders(),
        unborn.use(),
        unborn.path(),
        Optional.of(staged.ticket()));
  }
}
