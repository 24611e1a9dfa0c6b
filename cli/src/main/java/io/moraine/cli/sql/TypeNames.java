package io.moraine.cli.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types;

/** Reads the names that DuckDB gives to types, and numbers the fields of one schema. */
final class TypeNames {
  private static final String QUOTED = "\"(?:[^\"]++|\"\")*+\"";
  private static final Pattern ARRAY = Pattern.compile("(?s)(.*)\\[\\d*]");
  private static final Pattern NAMED_FIELD =
      Pattern.compile("(?s)(" + QUOTED + "|[^ (\"]+) (?!WITH TIME ZONE)(.+)");

  private int lastId;

  int nextId() {
    return ++lastId;
  }

  ResultType read(String name) {
    Matcher array = ARRAY.matcher(name);
    if (array.matches()) {
      return ResultType.list(nextId(), read(array.group(1)));
    } else if (name.startsWith("MAP(")) {
      List<String> parts = arguments(name);
      return ResultType.map(nextId(), read(parts.get(0)), nextId(), read(parts.get(1)));
    } else if (name.startsWith("STRUCT(")) {
      return struct(arguments(name));
    }
    return ResultType.primitive(name);
  }

  private ResultType struct(List<String> declarations) {
    List<Types.NestedField> fields = new ArrayList<>();
    List<ResultType> types = new ArrayList<>();
    for (String declaration : declarations) {
      Matcher named = NAMED_FIELD.matcher(declaration);
      boolean hasName = named.matches();
      ResultType type = read(hasName ? named.group(2) : declaration);
      String name = hasName ? unquoted(named.group(1)) : "v" + (fields.size() + 1);
      fields.add(Types.NestedField.optional(nextId(), name, type.type()));
      types.add(type);
    }
    return ResultType.struct(Types.StructType.of(fields), types);
  }

  private static String unquoted(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }

  /** What stands between the outer parentheses, split at its own commas. */
  private static List<String> arguments(String name) {
    List<String> arguments = new ArrayList<>();
    int start = name.indexOf('(') + 1;
    int depth = 0;
    char quote = 0;
    for (int at = start; at < name.length(); at++) {
      char c = name.charAt(at);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (depth == 0 && (c == ',' || c == ')')) {
        arguments.add(name.substring(start, at).strip());
        start = at + 1;
      } else if (c == '(') {
        depth++;
      } else if (c == ')') {
        depth--;
      }
    }
    return arguments;
  }
}
