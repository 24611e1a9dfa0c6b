package io.moraine.format.folder;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;

/** Some files of the source keep an import from landing. Nothing was committed. */
public final class RefusedFilesException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient List<Fault> faults;
  private final String hint;

  RefusedFilesException(String message, List<Fault> faults, String hint) {
    super(message);
    this.faults = faults.stream().sorted(Comparator.comparing(Fault::key)).toList();
    this.hint = hint;
  }

  public List<Fault> faults() {
    return faults;
  }

  public String hint() {
    return hint;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
