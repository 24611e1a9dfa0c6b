package io.moraine.server.nessie;

import io.moraine.core.keyed.KeyConflict;
import io.moraine.core.merge.MergeConflict;
import io.moraine.server.http.NessieError;
import io.moraine.server.http.NessieError.ContentKey;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.stream.Collectors;

/** Conflicts as Nessie reports them. */
final class Conflicts {
  private static final int MAX_IN_MESSAGE = 10;

  private Conflicts() {}

  static Response reply(String attempt, List<KeyConflict> conflicts) {
    String message =
        conflicts.stream()
            .limit(MAX_IN_MESSAGE)
            .map(KeyConflict::message)
            .collect(
                Collectors.joining(
                    "; ", attempt + ": ", conflicts.size() > MAX_IN_MESSAGE ? "; and more" : ""));
    return Response.status(Response.Status.CONFLICT)
        .type(MediaType.APPLICATION_JSON_TYPE)
        .entity(NessieError.ofConflicts(message, conflicts.stream().map(Conflicts::write).toList()))
        .build();
  }

  static NessieError.Conflict write(KeyConflict conflict) {
    return new NessieError.Conflict(
        conflict.kind().name(),
        ContentKeys.isKey(conflict.key()) ? new ContentKey(conflict.key().parts()) : null,
        conflict.message());
  }

  static KeyConflict of(MergeConflict conflict) {
    KeyConflict.Kind kind =
        switch (conflict.rule()) {
          case NAME_TAKEN -> KeyConflict.Kind.KEY_EXISTS;
          case NAMESPACE_DROPPED -> KeyConflict.Kind.NAMESPACE_ABSENT;
          case NAMESPACE_NOT_EMPTY -> KeyConflict.Kind.NAMESPACE_NOT_EMPTY;
          default -> KeyConflict.Kind.VALUE_DIFFERS;
        };
    return new KeyConflict(kind, conflict.name(), conflict.name() + ": " + conflict.message());
  }
}
