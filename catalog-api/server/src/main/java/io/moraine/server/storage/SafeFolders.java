package io.moraine.server.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.TableFolders;
import io.moraine.format.storage.Warehouse;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides which of a table's folders can be opened to an engine without opening other tables. */
final class SafeFolders {
  /** Of any store, as several can share a warehouse. */
  private static final Pattern IN_A_STORE =
      Pattern.compile("(?s)(?:.*?/)??moraine-[0-9a-f]{8}/(.*)");

  /** Where files go by partition or by hash, in folders too many to look into. */
  private static final Pattern OF_DATA = Pattern.compile("(?s)data/|.*=.*|[01]{4,8}/");

  private static final int MAX_LISTINGS = 100;

  private final List<Prefix> roots;
  private final Function<Prefix, List<Prefix>> subfolders;
  private final Cache<List<Prefix>, Optional<String>> searched =
      Caffeine.newBuilder()
          .maximumSize(10_000)
          .expireAfterWrite(Duration.ofMinutes(1))
          .executor(Runnable::run)
          .build();

  /**
   * @param subfolders lists the folders directly inside one, or more than a hundred of them
   */
  SafeFolders(List<String> roots, Function<Prefix, List<Prefix>> subfolders) {
    this.roots =
        roots.stream().map(Locations::normalize).map(Prefix::of).flatMap(Optional::stream).toList();
    this.subfolders = subfolders;
  }

  Reach reach(TableFolders folders, Use use) {
    List<Prefix> all = folders.all().stream().map(Prefix::of).flatMap(Optional::stream).toList();
    List<String> leftOut = new ArrayList<>();
    Function<String, Stream<Prefix>> ifSafe =
        location -> {
          Optional<Prefix> folder = Prefix.of(location);
          Optional<String> fault =
              folder.isEmpty()
                  ? Optional.of("is not a plain folder in S3")
                  : fault(folder.get(), all, isSetApart(location, folders));
          fault.ifPresent(reason -> leftOut.add("The folder %s %s".formatted(location, reason)));
          return fault.isPresent() ? Stream.empty() : folder.stream();
        };
    List<Prefix> own = folders.own().stream().flatMap(ifSafe).toList();
    List<Prefix> inherited = folders.inherited().stream().flatMap(ifSafe).toList();
    return new Reach(own, inherited, use == Use.WRITE ? own : List.of(), leftOut);
  }

  /** A data path is often one that many tables share, and nothing in the storage shows that. */
  private static boolean isSetApart(String folder, TableFolders folders) {
    return folders.inherited().contains(folder) || Locations.isWithin(folder, folders.own().get(0));
  }

  private Optional<String> fault(Prefix folder, List<Prefix> all, boolean isSetApart) {
    if (roots.stream().noneMatch(root -> root.holds(folder))) {
      return Optional.of("is outside the warehouse and the --allow-location roots");
    } else if (roots.stream().anyMatch(folder::holds)) {
      return Optional.of("is or holds the warehouse or an --allow-location root");
    }
    int rootChars =
        roots.stream()
            .filter(root -> root.holds(folder))
            .mapToInt(root -> root.path().length())
            .max()
            .orElseThrow();
    Matcher store = IN_A_STORE.matcher(folder.path().substring(rootChars));
    if (store.matches()) {
      return Warehouse.tableFolderOf(store.group(1)).isPresent()
          ? Optional.empty()
          : Optional.of("is the catalog's own");
    }
    if (!isSetApart) {
      return Optional.of(
          "may be shared with other tables. If it is not, name it in a table property %sNAME too"
              .formatted(TableFolders.INHERITED_PREFIX));
    }
    List<Prefix> key = Stream.concat(Stream.of(folder), all.stream()).toList();
    return searched.get(key, unused -> otherTableIn(folder, all));
  }

  /** The storage is asked, since the other table may be on any branch, or in another catalog. */
  private Optional<String> otherTableIn(Prefix folder, List<Prefix> all) {
    Deque<Prefix> waiting = new ArrayDeque<>(List.of(folder));
    for (int listings = 0; !waiting.isEmpty(); listings++) {
      if (listings + waiting.size() > MAX_LISTINGS) {
        return Optional.of("has too many folders in it to rule out other tables");
      }
      Prefix parent = waiting.remove();
      for (Prefix child : subfolders.apply(parent)) {
        String name = child.path().substring(parent.path().length());
        if (name.equals("metadata/") && !all.contains(parent) && !all.contains(child)) {
          return Optional.of("holds another table's folder");
        } else if (!OF_DATA.matcher(name).matches()) {
          waiting.add(child);
        }
      }
    }
    return Optional.empty();
  }
}
