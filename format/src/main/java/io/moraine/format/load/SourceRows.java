package io.moraine.format.load;

import io.moraine.format.input.CsvRecord;
import io.moraine.format.input.Shape;
import io.moraine.format.input.Source;
import io.moraine.format.load.StructConversion.Slot;
import io.moraine.format.value.BadValue;
import io.moraine.format.value.PlainValues;
import io.moraine.format.value.Profile;
import io.moraine.format.value.Spelling;
import io.moraine.format.write.Batch;
import io.moraine.format.write.TableWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Makes one file's rows into a table's. */
final class SourceRows {
  private final StructConversion row;
  private final TextColumn[] columns;
  private final List<Spelling> spellings = new ArrayList<>();
  private final int[] unbound;
  private long count;

  /** Throws {@link DataException} if the file's columns are ambiguous. */
  SourceRows(Surveyed file, Schema schema, LoadRequest request) {
    Seen seen = file.seen(request.reading());
    Conversions conversions = new Conversions(seen.conventions(), request.extraColumns());
    try {
      row = new StructConversion(conversions, seen.shape(), schema.asStruct());
      file.folderValues()
          .forEach((name, text) -> row.setForAll(name, text.isEmpty() ? null : text));
      List<TextColumn> bound = new ArrayList<>();
      Set<Integer> taken = new HashSet<>();
      int index = 0;
      for (Map.Entry<String, Shape> column : seen.shape().fields().entrySet()) {
        Slot slot = row.slotOf(column.getKey()).orElse(null);
        if (slot != null
            && seen.isFromHeader()
            && !file.folderValues().containsKey(column.getKey())) {
          if (!taken.add(slot.position())) {
            throw StructConversion.givenTwice(slot);
          }
          Spelling spelling = conversions.spellingOf(column.getValue(), slot.field().type());
          spellings.add(spelling);
          bound.add(
              new TextColumn(
                  index, slot, spelling, column.getValue().scalars(), !file.survey().isComplete()));
        }
        index++;
      }
      columns = bound.toArray(new TextColumn[0]);
      unbound =
          IntStream.range(0, schema.columns().size())
              .filter(position -> !taken.contains(position))
              .toArray();
    } catch (BadValue e) {
      throw e.at(seen.file());
    }
  }

  /** How its text is read. */
  List<Spelling> spellings() {
    return spellings;
  }

  /** The rows that were read so far. */
  long count() {
    return count;
  }

  void read(Source source, TableWriter writer, LongConsumer onBytes) {
    source.read(
        new Source.Visitor() {
          @Override
          public void text(CsvRecord record) {
            Batch batch = writer.nextRow();
            for (TextColumn column : columns) {
              column.read(record, batch);
            }
            for (int position : unbound) {
              batch.set(position, row.defaultOf(position));
            }
            writer.endRow(record.length());
            count++;
          }

          @Override
          public void tree(Object tree, long roughBytes) {
            writer.add(row.apply(tree), roughBytes);
            count++;
          }
        },
        onBytes);
  }

  private static final class TextColumn {
    private final int index;
    private final int position;
    private final Slot slot;
    private final @Nullable PlainValues plain;
    private final Profile profile;
    private final boolean isString;
    private boolean profiles;

    /** Where only the start of the file was surveyed, each value that may say more is profiled. */
    TextColumn(int index, Slot slot, Spelling spelling, Profile profile, boolean wasSampled) {
      Type type = slot.field().type();
      this.index = index;
      this.position = slot.position();
      this.slot = slot;
      this.profile = profile;
      plain = Batch.takesBits(type) ? new PlainValues(type, spelling, profile) : null;
      isString = type.typeId() == Type.TypeID.STRING;
      profiles = wasSampled && !(isString && profile.staysText());
    }

    void read(CsvRecord record, Batch batch) {
      int start = record.start(index);
      int end = record.end(index);
      if (start < end) {
        if (plain != null) {
          long bits = plain.read(record.chars(), start, end);
          if (bits != PlainValues.NONE) {
            batch.setBits(position, bits);
            return;
          }
        } else if (isString && !profiles) {
          batch.setText(position, record.chars(), start, end);
          return;
        }
      }
      batch.set(position, convert(record));
    }

    private @Nullable Object convert(CsvRecord record) {
      String text = record.text(index);
      if (profiles && !text.isEmpty()) {
        profile.addText(record.chars(), record.start(index), record.end(index), record.line());
        profiles = !(isString && profile.staysText());
      }
      boolean isNull =
          record.isNull(index) || (text.isBlank() && !slot.field().type().isPrimitiveType());
      return slot.convert(isNull ? null : text);
    }
  }
}
