package io.moraine.format.input;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonEOFException;
import io.moraine.format.rows.DataException;
import io.moraine.format.value.BadValue;
import java.io.IOException;
import java.util.List;
import java.util.function.LongConsumer;

/** JSON objects, one after another or in arrays. Any row may bring a key, so all are surveyed. */
final class JsonSource implements Source {
  private final TextFile file;

  private interface RowAction {
    void accept(Object row, long line, long chars);
  }

  JsonSource(TextFile file) {
    this.file = file;
  }

  @Override
  public Origin origin() {
    return file.origin();
  }

  @Override
  public Survey survey(long rows, LongConsumer onBytes) {
    Shape columns = new Shape();
    try {
      forEach((row, line, chars) -> columns.addJson(row, line), onBytes);
    } catch (TextFile.EncodingChanged e) {
      return survey(rows, onBytes);
    }
    return new Survey(columns, true, false);
  }

  @Override
  public void read(Visitor visitor, LongConsumer onBytes) {
    forEach((row, line, chars) -> visitor.tree(row, chars), onBytes);
  }

  @Override
  public List<String> notes() {
    return file.note().stream().toList();
  }

  private void forEach(RowAction action, LongConsumer onBytes) {
    long line = 1;
    try (JsonParser parser = JsonTrees.parser(file.open(onBytes))) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        boolean isOuterArray =
            token == JsonToken.END_ARRAY
                || (token == JsonToken.START_ARRAY
                    && parser.getParsingContext().getParent().inRoot());
        if (!isOuterArray) {
          JsonLocation start = parser.currentTokenLocation();
          line = start.getLineNr();
          if (token != JsonToken.START_OBJECT) {
            throw new BadValue(
                "%s stands where a row should, which is an object"
                    .formatted(BadValue.shown(parser.getText())),
                "JSON is read as one object a line, or as an array of objects.");
          }
          long number = parser.getParsingContext().getParent().getCurrentIndex() + 1L;
          boolean isInArray = parser.getParsingContext().getParent().inArray();
          try {
            Object row = requireNonNull(JsonTrees.read(parser));
            action.accept(
                row, line, parser.currentLocation().getCharOffset() - start.getCharOffset());
          } catch (BadValue e) {
            // A whole array is often on one line.
            throw e.at(origin().place(line) + (isInArray ? " (row " + number + ")" : ""));
          }
        }
      }
    } catch (BadValue e) {
      throw e.at(origin().place(line));
    } catch (JsonProcessingException e) {
      throw invalid(e, line);
    } catch (IOException e) {
      throw file.explain(e);
    }
  }

  private DataException invalid(JsonProcessingException failure, long lastLine) {
    JsonLocation at = failure.getLocation();
    String reason = failure.getOriginalMessage();
    if (failure instanceof JsonEOFException || reason.startsWith("Unexpected end-of-input")) {
      return new DataException(
          "%s is cut short: its JSON ends unfinished, at line %d"
              .formatted(origin().name(), at == null ? lastLine : at.getLineNr()),
          "Copy or export it again.");
    }
    return new DataException(
        "%s: this is not valid JSON. %s"
            .formatted(
                at == null
                    ? origin().place(lastLine)
                    : origin().place(at.getLineNr()) + ", column " + at.getColumnNr(),
                reason.replaceAll(
                    ", from `[^`]*`| \\((not recognized as one|for \\w+ starting).*|: enable `.*",
                    "")));
  }
}
