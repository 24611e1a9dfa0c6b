package io.moraine.format.check;

import io.moraine.format.check.Version.Part;
import io.moraine.format.diff.FileId;
import io.moraine.format.rows.DataException;
import io.moraine.format.scan.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;

/**
 * A version's data files, split by what an earlier version vouches for. Files are counted, not just
 * looked up, because a table that lists a file twice has its rows twice.
 *
 * @param isKnown whether there was an earlier version to compare with
 * @param doubtful files that may have a live row which the earlier version lacked
 * @param vouched all other files
 * @param mayHaveLostRows false only if every row of the earlier version is still there
 */
record Changes(boolean isKnown, List<Part> doubtful, List<Part> vouched, boolean mayHaveLostRows) {
  private static final int IDENTITY_BYTES = 512;

  static Changes unknown(Version now) {
    return new Changes(false, now.everything(), List.of(), true);
  }

  /** It reads the manifests that both share only if a delete may have ceased to apply. */
  static Changes between(Version earlier, Version now) {
    var deletes = new Comparison(earlier, now, ManifestContent.DELETES);
    var addsDeletes = new AtomicBoolean();
    var addsVector = new AtomicBoolean();
    boolean hadDeletes = !earlier.manifests(ManifestContent.DELETES).isEmpty();
    for (ManifestFile manifest : deletes.fresh) {
      now.forEachEntry(
          manifest,
          (file, at) -> {
            if (!deletes.takeKept(file)) {
              addsDeletes.set(true);
              addsVector.compareAndSet(false, file.format() == FileFormat.PUFFIN);
            }
          });
    }
    // A deletion vector switches off the older position deletes of its file.
    boolean mayRevive = deletes.hasRemovedFiles() || (addsVector.get() && hadDeletes);
    Predicate<ContentFile<?>> revives =
        file -> mayRevive && lostDelete((DataFile) file, earlier, now);

    var data = new Comparison(earlier, now, ManifestContent.DATA);
    List<Part> doubtful = new ArrayList<>();
    List<Part> vouched = new ArrayList<>();
    for (ManifestFile manifest : data.fresh) {
      if (data.hasRemovedFiles()) {
        split(now, manifest, file -> !data.takeKept(file) || revives.test(file), doubtful, vouched);
      } else {
        doubtful.add(Part.whole(manifest));
      }
    }
    for (ManifestFile manifest : data.shared) {
      if (mayRevive && earlier.mayHaveDeletes(manifest)) {
        split(now, manifest, revives, doubtful, vouched);
      } else {
        vouched.add(Part.whole(manifest));
      }
    }
    return new Changes(true, doubtful, vouched, addsDeletes.get() || data.hasRemovedFiles());
  }

  private static void split(
      Version now,
      ManifestFile manifest,
      Predicate<ContentFile<?>> isDoubtful,
      List<Part> doubtful,
      List<Part> vouched) {
    var places = new BitSet();
    now.forEachEntry(manifest, (file, at) -> places.set(at, isDoubtful.test(file)));
    if (!places.isEmpty()) {
      doubtful.add(new Part(manifest, places::get));
    }
    vouched.add(new Part(manifest, at -> !places.get(at)));
  }

  private static boolean lostDelete(DataFile file, Version earlier, Version now) {
    return !deletesOf(file, now).containsAll(deletesOf(file, earlier));
  }

  private static Set<String> deletesOf(DataFile file, Version version) {
    return version.taskOf(file).deletes().stream()
        .map(Comparison::identity)
        .collect(Collectors.toSet());
  }

  /** The manifests of one kind, and the files in those that only the earlier version has. */
  private static final class Comparison {
    private final List<ManifestFile> fresh = new ArrayList<>();
    private final List<ManifestFile> shared = new ArrayList<>();
    private final Map<String, Integer> unmatched = new HashMap<>();

    Comparison(Version earlier, Version now, ManifestContent content) {
      Map<String, Integer> old = new HashMap<>();
      earlier
          .manifests(content)
          .forEach(manifest -> old.merge(identity(manifest), 1, Integer::sum));
      for (ManifestFile manifest : now.manifests(content)) {
        (take(old, identity(manifest)) ? shared : fresh).add(manifest);
      }
      for (ManifestFile manifest : earlier.manifests(content)) {
        PartitionSpec spec = now.table().spec(manifest.partitionSpecId());
        if (spec != null && !spec.fields().equals(earlier.table().spec(spec.specId()).fields())) {
          throw new DataException("The two versions have different partition specs under one id");
        } else if (take(old, identity(manifest))) {
          earlier.forEachEntry(
              manifest,
              (file, at) -> {
                earlier.meter().hold(IDENTITY_BYTES, Version.FILE_LIST);
                unmatched.merge(identity(file), 1, Integer::sum);
              });
        }
      }
    }

    /** Whether a file of a fresh manifest only moved there. Ask once for each. */
    boolean takeKept(ContentFile<?> file) {
      return take(unmatched, identity(file));
    }

    /** Final once all fresh manifests' files were offered to {@link #takeKept}. */
    boolean hasRemovedFiles() {
      return !unmatched.isEmpty();
    }

    private static boolean take(Map<String, Integer> counts, String key) {
      boolean has = counts.containsKey(key);
      counts.computeIfPresent(key, (same, count) -> count == 1 ? null : count - 1);
      return has;
    }

    /** Its files inherit their sequence numbers from the list that names it. */
    private static String identity(ManifestFile manifest) {
      return manifest.sequenceNumber() + " " + manifest.partitionSpecId() + " " + manifest.path();
    }

    /** With all that decides which values it has and which deletes meet it. */
    private static String identity(ContentFile<?> file) {
      List<String> partition = new ArrayList<>();
      for (int at = 0; at < file.partition().size(); at++) {
        partition.add(Values.json(file.partition().get(at, Object.class)));
      }
      return Arrays.asList(
              FileId.of(file),
              file.dataSequenceNumber(),
              file.recordCount(),
              file.specId(),
              partition,
              file.equalityFieldIds(),
              file instanceof DeleteFile deletes ? deletes.referencedDataFile() : null)
          .toString();
    }
  }
}
