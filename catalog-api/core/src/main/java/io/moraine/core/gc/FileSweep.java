package io.moraine.core.gc;

import io.moraine.format.storage.Folder;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.upkeep.JobMonitor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One pass over the listing, which adds up what is kept and hands on what is not. */
final class FileSweep {
  private static final int FILES_PER_DELETE = 1000;
  private static final int MAX_PINS = 20;

  private final FileSurvey files;
  private final long cutoffMillis;
  private final Map<Integer, Amount> keptByHolder = new HashMap<>();

  /** Only these lose their empty folders: a writer may be about to use one of a live table. */
  private final Set<String> emptiedTables = new HashSet<>();

  private String lastTableInUse = "";
  private Amount freed = Amount.NONE;
  private Amount young = Amount.NONE;

  private FileSweep(FileSurvey files, long cutoffMillis) {
    this.files = files;
    this.cutoffMillis = cutoffMillis;
  }

  /** Deletes nothing. */
  static FileSweep count(FileSurvey files, long cutoffMillis, JobMonitor monitor) {
    FileSweep sweep = new FileSweep(files, cutoffMillis);
    AtomicLong done = new AtomicLong();
    files
        .listing()
        .forEach(
            item -> {
              monitor.advance("Selecting files", done.incrementAndGet(), files.listing().size());
              sweep.isGarbage(item);
            });
    return sweep;
  }

  /** {@code beforeBatch} is told how many files are gone, and can stop the sweep by throwing. */
  static FileSweep delete(FileSurvey files, long cutoffMillis, Consumer<Long> beforeBatch) {
    FileSweep sweep = new FileSweep(files, cutoffMillis);
    List<String> batch = new ArrayList<>();
    Runnable flush =
        () -> {
          beforeBatch.accept(sweep.freed.files() - batch.size());
          files.folder().delete(batch);
          batch.clear();
        };

    files
        .listing()
        .forEach(
            item -> {
              boolean isGarbage = sweep.isGarbage(item);
              Warehouse.tableFolderOf(item.key())
                  .ifPresent(
                      table -> {
                        if (!isGarbage) {
                          sweep.lastTableInUse = table;
                          sweep.emptiedTables.remove(table);
                        } else if (!table.equals(sweep.lastTableInUse)) {
                          sweep.emptiedTables.add(table);
                        }
                      });
              if (isGarbage) {
                batch.add(item.key());
              }
              if (batch.size() == FILES_PER_DELETE) {
                flush.run();
              }
            });
    flush.run();
    sweep.emptiedTables.forEach(files.folder()::removeIfEmpty);
    return sweep;
  }

  private boolean isGarbage(Folder.Item item) {
    Amount amount = new Amount(1, item.bytes());
    OptionalInt holder = files.holderOf(item.key());
    if (holder.isPresent()) {
      keptByHolder.merge(holder.getAsInt(), amount, Amount::plus);
    } else if (Warehouse.tableFolderOf(item.key()).isPresent()) {
      if (item.modifiedMillis() < cutoffMillis) {
        freed = freed.plus(amount);
        return true;
      }
      young = young.plus(amount);
    }
    return false;
  }

  Amount freed() {
    return freed;
  }

  Amount young() {
    return young;
  }

  Amount kept() {
    return keptByHolder.values().stream().reduce(Amount.NONE, Amount::plus);
  }

  List<GcReport.Pin> pins(List<Holder> holders, String defaultBranch) {
    Set<Holder> unnamed = Set.of(Holder.NONE, new Holder(defaultBranch, GcReport.Reason.HEAD));
    return keptByHolder.entrySet().stream()
        .filter(kept -> !unnamed.contains(holders.get(kept.getKey())))
        .map(
            kept ->
                new GcReport.Pin(
                    holders.get(kept.getKey()).ref(),
                    holders.get(kept.getKey()).reason(),
                    kept.getValue()))
        .sorted(
            Comparator.comparingLong((GcReport.Pin pin) -> -pin.amount().bytes())
                .thenComparing(GcReport.Pin::ref))
        .limit(MAX_PINS)
        .toList();
  }
}
