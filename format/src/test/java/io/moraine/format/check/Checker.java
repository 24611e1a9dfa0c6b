package io.moraine.format.check;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;

/** Runs checks on test tables, and notes the files that the last one opened. */
final class Checker {
  static final Instant NOW = Instant.parse("2026-03-01T12:00:00Z");

  Clock clock = Clock.fixed(NOW, ZoneOffset.UTC);
  Instant deadline = Instant.MAX;
  long memoryBytes = 64 << 20;
  final List<String> opened = new ArrayList<>();

  Finding run(Assertion assertion, TestTable table) {
    return run(assertion, table, null);
  }

  Finding run(Assertion assertion, TestTable table, @Nullable TableMetadata passed) {
    return run(
        assertion,
        new Subject(
            new Subject.Tables(table.now(), null),
            null,
            passed == null ? null : new Subject.Tables(passed, null)));
  }

  Finding since(Assertion assertion, TestTable table, @Nullable TableMetadata before) {
    return run(assertion, new Subject(new Subject.Tables(table.now(), null), before, null));
  }

  Finding run(Assertion assertion, Subject subject) {
    opened.clear();
    // All instances of this class share their files.
    FileIO io =
        new InMemoryFileIO() {
          @Override
          public InputFile newInputFile(String location) {
            opened.add(location);
            return super.newInputFile(location);
          }
        };
    return new TableChecks(io)
        .run(assertion, subject, new Budget(clock, deadline, "the-limit", memoryBytes));
  }

  long dataFiles() {
    return opened.stream().filter(file -> file.contains("-data.")).distinct().count();
  }

  long manifests() {
    return opened.stream().filter(file -> file.matches(".*-m\\d+\\.avro")).distinct().count();
  }
}
