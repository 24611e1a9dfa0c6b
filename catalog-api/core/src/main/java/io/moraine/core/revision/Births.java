package io.moraine.core.revision;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.ref.Ref;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.ref.RefName;
import io.moraine.versionstore.ref.Refs;
import java.util.List;

/** Finds the move that created a ref, which tells it from earlier and later ones of its name. */
public final class Births {
  private static final int MOVES_PER_READ = 256;
  private static final int MAX_CACHED = 50_000;

  /** No ref is created anew within one lineage. */
  private record Lineage(RefName name, long number) {}

  public record Birth(long sequence, long timeMillis, String author) {}

  private final Refs refs;
  private final Cache<Lineage, Birth> known =
      Caffeine.newBuilder().maximumSize(MAX_CACHED).executor(Runnable::run).build();

  Births(Refs refs) {
    this.refs = refs;
  }

  public Birth of(Ref ref) {
    return known.get(new Lineage(ref.name(), ref.lineage()), lineage -> find(ref));
  }

  private Birth find(Ref ref) {
    List<RefMove> moves = refs.log(ref.name(), ref.updatedAtMillis(), ref.sequence(), 1);
    while (!moves.isEmpty()) {
      for (RefMove move : moves) {
        if (move.operation() == RefMove.Operation.CREATE) {
          return new Birth(move.sequence(), move.timeMillis(), move.author());
        }
      }
      RefMove last = moves.get(moves.size() - 1);
      moves = refs.log(ref.name(), last.timeMillis(), last.sequence() - 1, MOVES_PER_READ);
    }
    throw new CorruptRecordException("The reflog of %s lacks its creation".formatted(ref.name()));
  }
}
