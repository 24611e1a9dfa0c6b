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
import java.util.function.BiConsumer;

/** One pass over the listing, which adds up what is kept and hands on what is not. */
final class FileSweep {
  private static final int FILES_PER_BATCH = 1000;
  private static final int MAX_PINS = 20;

  private final FileSurvey files;
  private final long cutoffMillis;
  private final Map<Integer, Amount> keptByHolder = new HashMap<>();

  /** Only these lose their empty folders: a writer may be about to use one of a live table. */
  private final Set<String> emptiedTables = new HashSet<>();

  private final List<String> batch = new ArrayList<>();
  private long listed;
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

  /**
   * Lists the folder anew, and deletes soon after it has seen a file: a job that runs again may
   * have written a file of an old name since the first listing.
   *
   * @param beforeBatch is told how many files are gone and which go next, and can stop the sweep by
   *     throwing
   */
  static FileSweep delete(
      FileSurvey files, long cutoffMillis, BiConsumer<Long, List<String>> beforeBatch) {
    FileSweep sweep = new FileSweep(files, cutoffMillis);
    files.listAgain(
        item -> {
          sweep.select(item);
          if (++sweep.listed % FILES_PER_BATCH == 0) {
            sweep.deleteBatch(beforeBatch);
          }
        });
    sweep.deleteBatch(beforeBatch);
    sweep.emptiedTables.forEach(files.folder()::removeIfEmpty);
    return sweep;
  }

  private void select(Folder.Item item) {
    String table = Warehouse.tableFolderOf(item.key()).orElse("");
    if (!isGarbage(item)) {
      lastTableInUse = table;
      emptiedTables.remove(table);
    } else {
      batch.add(item.key());
      if (!table.equals(lastTableInUse)) {
        emptiedTables.add(table);
      }
    }
  }

  private void deleteBatch(BiConsumer<Long, List<String>> beforeBatch) {
    if (!batch.isEmpty()) {
      beforeBatch.accept(freed.files() - batch.size(), batch);
      files.folder().delete(batch);
      batch.clear();
    }
  }

  private boolean isGarbage(Folder.Item item) {
    Amount amount = new Amount(1, item.bytes());
    OptionalInt holder = files.holderOf(item.key());
    if (holder.isPresent()) {
      keptByHolder.merge(holder.getAsInt(), amount, Amount::plus);
    } else if (Warehouse.tableFolderOf(item.key()).isPresent()) {
      // The storage's clock can make a file that came after the first listing look old.
      if (item.modifiedMillis() < cutoffMillis && files.wasListed(item.key())) {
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
