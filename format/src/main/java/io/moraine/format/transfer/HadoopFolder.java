package io.moraine.format.transfer;

import io.moraine.format.folder.ClientStorage;
import io.moraine.format.folder.ClientStorage.Children;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/**
 * A catalog that is a folder: namespaces are folders, and a table's current metadata is its {@code
 * metadata/vN.metadata.json} with the highest number. Iceberg's own {@code HadoopCatalog} would
 * need Hadoop's S3 connector, and passes over a table that it cannot read.
 */
public final class HadoopFolder implements AutoCloseable {
  private static final int MAX_DEPTH = 32;
  private static final Pattern VERSION =
      Pattern.compile("v(\\d+)(\\.metadata\\.json(\\.gz)?|\\.gz\\.metadata\\.json)");

  private final String root;
  private final ClientStorage storage;
  private final FileIO io;

  /** Is told of each thing in the folder, by its path. */
  public interface Visitor {
    /** Whether anything at or below a path is wanted. */
    boolean wants(List<String> path);

    void namespace(List<String> path);

    void table(List<String> path, String metadataLocation);

    void unreadable(List<String> path, String reason);
  }

  public HadoopFolder(String root, Map<String, String> ioProperties) {
    this.root = Locations.normalize(root).replaceFirst("(?<=[^/])/+$", "");
    storage = ClientStorage.of(this.root, ioProperties);
    io = storage.io();
  }

  public String root() {
    return root;
  }

  /** Goes through all that the folder holds. If it is itself a table's, that has its name. */
  public void walk(Visitor visitor) {
    Children children = storage.childrenOf(root);
    if (children.folders().isEmpty()) {
      throw new DataException(
          "There is no folder %s, or it holds no namespace and no table".formatted(root));
    }
    if (!visitTable(root, List.of(root.substring(root.lastIndexOf('/') + 1)), children, visitor)) {
      visitInside(List.of(), children, visitor);
    }
  }

  /** Returns whether it found anything. */
  private boolean visitInside(List<String> parent, Children children, Visitor visitor) {
    boolean found = false;
    for (String name : children.folders()) {
      if (!name.startsWith(".") && !name.equals("_temporary")) {
        found |= visit(Stream.concat(parent.stream(), Stream.of(name)).toList(), visitor);
      }
    }
    return found;
  }

  private boolean visit(List<String> path, Visitor visitor) {
    if (!visitor.wants(path)) {
      return false;
    }
    try {
      String folder = locationOf(path);
      Children children = storage.childrenOf(folder);
      if (visitTable(folder, path, children, visitor)) {
        return true;
      }
      if (path.size() > MAX_DEPTH) {
        throw new DataException(
            "Its folders are nested over %d deep, perhaps through a link".formatted(MAX_DEPTH));
      }
      // Other data may lie beside the tables: a folder with only that is no namespace.
      boolean isNamespace =
          visitInside(path, children, visitor)
              || (children.files().isEmpty() && children.folders().isEmpty());
      if (isNamespace) {
        visitor.namespace(path);
      }
      return isNamespace;
    } catch (WarehouseException | DataException | LocationRefusedException e) {
      visitor.unreadable(path, String.valueOf(e.getMessage()));
      return true;
    }
  }

  private boolean visitTable(String folder, List<String> path, Children children, Visitor visitor) {
    List<String> files =
        children.folders().contains("metadata")
            ? storage.childrenOf(folder + "/metadata").files()
            : List.of();
    Optional<String> current = newest(files);
    if (current.isPresent()) {
      visitor.table(path, folder + "/metadata/" + current.get());
      return true;
    }
    if (files.stream().anyMatch(name -> name.contains(".metadata.json"))) {
      visitor.unreadable(
          path,
          "It has no metadata/vN.metadata.json, so only the catalog that wrote it knows which"
              + " metadata is current. Import from that catalog's URI");
      return true;
    }
    return false;
  }

  /** The table with this path, if there is one. */
  public Optional<TableMetadata> find(List<String> path) {
    String folder = locationOf(path) + "/metadata";
    return newest(storage.childrenOf(folder).files())
        .map(name -> TableMetadataParser.read(io, folder + "/" + name));
  }

  /** Stores the first metadata of a table whose location is {@link #locationOf} its path. */
  public void create(TableMetadata table) {
    String folder = table.location() + "/metadata/";
    TableMetadataParser.write(table, io.newOutputFile(folder + "v1.metadata.json"));
    try (OutputStream hint = io.newOutputFile(folder + "version-hint.text").createOrOverwrite()) {
      hint.write('1');
    } catch (IOException e) {
      throw new WarehouseException("write", folder + "version-hint.text", e);
    }
  }

  public String locationOf(List<String> path) {
    for (String part : path) {
      if (part.contains("/")) {
        throw new DataException("'%s' cannot be the name of a folder".formatted(part));
      }
    }
    return Locations.child(root, String.join("/", path));
  }

  private static Optional<String> newest(List<String> files) {
    return files.stream()
        .map(VERSION::matcher)
        .filter(Matcher::matches)
        .max(Comparator.comparing(name -> new BigInteger(name.group(1))))
        .map(Matcher::group);
  }

  @Override
  public void close() {
    storage.close();
  }
}
