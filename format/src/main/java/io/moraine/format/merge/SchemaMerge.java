package io.moraine.format.merge;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.metadata.ImportMark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Merges schemas by field id and attribute. Ids are in the data files, so none is renumbered. */
final class SchemaMerge {
  private final MergeInput input;
  private final Side ours;
  private final Side theirs;
  private final List<Map<Integer, FieldState>> bases;
  private final Map<Integer, FieldState> merged = new HashMap<>();

  private record Side(
      String title, TableMetadata head, Map<Integer, FieldState> fields, Steps steps) {
    Side(String title, TableMetadata head, Steps steps) {
      this(title, head, FieldState.allOf(head.schema()), steps);
    }
  }

  SchemaMerge(MergeInput input, Steps ourSteps, Steps theirSteps) {
    this.input = input;
    ours = new Side("the target", input.ours().head(), ourSteps);
    theirs = new Side("the source", input.theirs().head(), theirSteps);
    bases = input.bases().stream().map(base -> FieldState.allOf(base.schema())).toList();
  }

  Schema merge() {
    checkNewIds();
    Stream.concat(ours.fields().keySet().stream(), theirs.fields().keySet().stream())
        .distinct()
        .forEach(this::mergeField);
    settleDuplicateNames();
    merged.forEach(
        (id, field) -> {
          if (field.parent() != FieldState.TOP && !merged.containsKey(field.parent())) {
            throw conflict(id, "was added inside a column that the other side dropped");
          }
        });
    Set<Integer> key =
        ThreeWay.value(
                input.bases().stream().map(base -> base.schema().identifierFieldIds()).toList(),
                ours.head().schema().identifierFieldIds(),
                theirs.head().schema().identifierFieldIds())
            .orElseThrow(
                () ->
                    new Refusal(Rule.SCHEMA, "The two sides declare different identifier fields"));
    checkWrites(ours, key);
    checkWrites(theirs, key);
    checkRewrites(ours, theirs);
    checkRewrites(theirs, ours);
    List<Types.NestedField> columns = FieldState.assemble(ordered());
    try {
      return new Schema(columns, key);
    } catch (IllegalArgumentException | ValidationException e) {
      throw new Refusal(Rule.SCHEMA, "The merged schema would be invalid: " + e.getMessage());
    }
  }

  /** Dropped columns count, since their values stay in the files under their ids. */
  private void checkNewIds() {
    Map<Integer, Set<String>> ourNames = namesEver(ours.head());
    Map<Integer, Set<String>> theirNames = namesEver(theirs.head());
    Stream.of(ours, theirs).forEach(this::checkImportedIds);
    input.bases().forEach(base -> theirNames.keySet().removeAll(namesEver(base).keySet()));
    theirNames.forEach(
        (id, names) -> {
          Set<String> others = ourNames.get(id);
          if (others != null && Collections.disjoint(names, others)) {
            throw new Refusal(
                Rule.SCHEMA,
                "The field id %d means %s on the target and %s on the source"
                    .formatted(id, others.iterator().next(), names.iterator().next()));
          }
        });
  }

  /**
   * An import that overwrote a table may have given an id to another column, which is no rename.
   */
  private void checkImportedIds(Side side) {
    for (TableMetadata base : input.bases()) {
      if (!ImportMark.of(base.properties()).equals(ImportMark.of(side.head().properties()))) {
        Map<Integer, Set<String>> names = namesEver(side.head());
        namesEver(base)
            .forEach(
                (id, earlier) -> {
                  Set<String> now = names.get(id);
                  if (now != null && Collections.disjoint(earlier, now)) {
                    throw new Refusal(
                        Rule.SCHEMA,
                        "The field id %d meant %s, and an import on %s gave it to %s"
                            .formatted(
                                id,
                                earlier.iterator().next(),
                                side.title(),
                                now.iterator().next()));
                  }
                });
      }
    }
  }

  private static Map<Integer, Set<String>> namesEver(TableMetadata table) {
    Map<Integer, Set<String>> names = new TreeMap<>();
    table
        .schemas()
        .forEach(
            schema ->
                schema
                    .idToName()
                    .forEach(
                        (id, name) ->
                            names.computeIfAbsent(id, unseen -> new TreeSet<>()).add(name)));
    return names;
  }

  private void mergeField(int id) {
    FieldState our = ours.fields().get(id);
    FieldState their = theirs.fields().get(id);
    List<FieldState> base =
        bases.stream().flatMap(fields -> Stream.ofNullable(fields.get(id))).toList();
    if (our != null && their != null) {
      Attributes attributes = new Attributes(id, base, our, their);
      merged.put(
          id,
          new FieldState(
              attributes.merge("position", FieldState::parent),
              attributes.merge("name", FieldState::name),
              mergeType(attributes),
              attributes.merge("nullability", FieldState::required),
              attributes.merge("comment", FieldState::doc),
              attributes.merge("initial default", FieldState::initialDefault),
              attributes.merge("default", FieldState::writeDefault)));
    } else if (base.isEmpty()) {
      merged.put(id, requireNonNullElse(our, their));
    } else if (base.size() < bases.size()
        || !base.stream().allMatch(requireNonNullElse(our, their)::equals)) {
      throw conflict(
          id,
          "is missing on %s and was changed on %s"
              .formatted(
                  (our == null ? ours : theirs).title(), (our == null ? theirs : ours).title()));
    }
  }

  private Type mergeType(Attributes field) {
    if (input.purpose() == MergeInput.Purpose.REVERT
        && field.base.stream().anyMatch(undone -> !undone.isReadableAs(field.their.type()))) {
      throw conflict(field.id, "would go back to the narrower type " + field.their.type());
    }
    if (field.our.isReadableAs(field.their.type())) {
      return field.their.type();
    }
    return field.their.isReadableAs(field.our.type())
        ? field.our.type()
        : field.merge("type", FieldState::type);
  }

  /** The same ADD COLUMN on both sides gives one name two ids. One that holds no value can go. */
  private void settleDuplicateNames() {
    Map<List<Object>, Integer> holders = new HashMap<>();
    for (int id : new TreeSet<>(merged.keySet())) {
      FieldState field = merged.get(id);
      Integer rival = field == null ? null : holders.put(List.of(field.parent(), field.name()), id);
      if (field == null || rival == null || !merged.containsKey(rival)) {
        continue;
      }
      boolean areTwins =
          bases.stream().noneMatch(base -> base.containsKey(id) || base.containsKey(rival))
              && field.equals(merged.get(rival))
              && !field.type().isNestedType();
      if (!areTwins || (isWritten(id) && isWritten(rival))) {
        throw conflict(
            id,
            "is a different column on each side (ids %d and %d)%s"
                .formatted(rival, id, areTwins ? ", and both sides have written rows since" : ""));
      }
      merged.remove(isWritten(id) ? rival : id);
    }
  }

  private boolean isWritten(int id) {
    return ours.steps().mayHaveWritten(id) || theirs.steps().mayHaveWritten(id);
  }

  /** The rows that one side wrote must be valid, and whole, under what the other side did. */
  private void checkWrites(Side side, Set<Integer> key) {
    if (!side.steps().mayHaveWritten()) {
      return;
    }
    if (!key.isEmpty() && !key.equals(side.head().schema().identifierFieldIds())) {
      throw new Refusal(
          Rule.SCHEMA,
          "%s wrote rows that were not held to the other side's new identifier fields"
              .formatted(capitalized(side)));
    }
    merged.forEach(
        (id, field) -> {
          FieldState own = side.fields().get(id);
          boolean hasParent =
              field.parent() == FieldState.TOP || side.fields().containsKey(field.parent());
          if (field.required()
              && (own == null ? hasParent && field.initialDefault().isEmpty() : !own.required())) {
            throw conflict(
                id, "became required, and %s wrote rows that may lack it".formatted(side.title()));
          }
          if (own != null && !own.isReadableAs(field.type())) {
            throw conflict(
                id,
                "became a %s, and %s wrote it as a %s"
                    .formatted(field.type(), side.title(), own.type()));
          }
        });
    side.fields()
        .forEach(
            (id, own) -> {
              if (!merged.containsKey(id) && side.steps().mayHaveWritten(id)) {
                checkDiscardedValues(side, id, own);
              }
            });
  }

  /** Rows that were rewritten after a column was dropped have lost its values for good. */
  private void checkRewrites(Side side, Side other) {
    for (int id : namesEver(side.head()).keySet()) {
      if (merged.containsKey(id)
          && !side.fields().containsKey(id)
          && side.steps().list().stream()
              .anyMatch(step -> step.mayCopyRows() && step.to().schema().findField(id) == null)) {
        throw conflict(
            id,
            "is kept by %s, and %s rewrote rows without it".formatted(other.title(), side.title()));
      }
    }
  }

  /** A drop may take the other side's values along; a look-alike or a missed ADD COLUMN may not. */
  private void checkDiscardedValues(Side side, int id, FieldState own) {
    if (merged.values().stream()
        .anyMatch(field -> field.parent() == own.parent() && field.name().equals(own.name()))) {
      throw conflict(
          id,
          "was written on %s, and is another column of that name on the other side"
              .formatted(side.title()));
    }
    if (input.purpose() == MergeInput.Purpose.REVERT && side.equals(ours)) {
      throw conflict(id, "would be dropped, with any values that later commits wrote to it");
    }
    if (!input.leftOut().isEmpty()
        && input.purpose() != MergeInput.Purpose.MERGE
        && !namesEver(ours.head()).containsKey(id)) {
      throw conflict(id, "was added by an earlier commit, which the target lacks");
    }
  }

  /** The order of the side that reordered, with the other's new fields after their neighbours. */
  private Map<Integer, FieldState> ordered() {
    Predicate<Integer> isShared =
        id ->
            ours.fields().containsKey(id)
                && theirs.fields().containsKey(id)
                && bases.stream().allMatch(base -> base.containsKey(id));
    Function<Map<Integer, FieldState>, List<Integer>> orderOf =
        fields -> fields.keySet().stream().filter(isShared).toList();
    List<Integer> ourOrder = orderOf.apply(ours.fields());
    boolean oursLeads =
        bases.isEmpty()
            || ThreeWay.value(
                    bases.stream().map(orderOf).toList(), ourOrder, orderOf.apply(theirs.fields()))
                .orElseThrow(
                    () ->
                        new Refusal(
                            Rule.SCHEMA, "The two sides put the columns in different orders"))
                .equals(ourOrder);
    Map<Integer, FieldState> following = (oursLeads ? theirs : ours).fields();
    List<Integer> order = new ArrayList<>((oursLeads ? ours : theirs).fields().keySet());
    Map<Integer, Integer> lastSibling = new HashMap<>();
    following.forEach(
        (id, field) -> {
          Integer previous = lastSibling.put(field.parent(), id);
          if (!order.contains(id)) {
            int index = previous == null ? 0 : order.indexOf(previous) + 1;
            Predicate<Integer> isSibling =
                other ->
                    following.containsKey(other) && following.get(other).parent() == field.parent();
            while (previous != null && index < order.size() && !isSibling.test(order.get(index))) {
              index++;
            }
            order.add(index, id);
          }
        });
    Map<Integer, FieldState> fields = new LinkedHashMap<>();
    order.stream().filter(merged::containsKey).forEach(id -> fields.put(id, merged.get(id)));
    return fields;
  }

  private static String capitalized(Side side) {
    return "T" + side.title().substring(1);
  }

  private Refusal conflict(int id, String what) {
    Schema schema = (ours.fields().containsKey(id) ? ours : theirs).head().schema();
    return new Refusal(Rule.SCHEMA, "The column %s %s".formatted(schema.findColumnName(id), what));
  }

  private final class Attributes {
    private final int id;
    private final List<FieldState> base;
    private final FieldState our;
    private final FieldState their;

    Attributes(int id, List<FieldState> base, FieldState our, FieldState their) {
      this.id = id;
      this.base = base;
      this.our = our;
      this.their = their;
    }

    <T> T merge(String name, Function<FieldState, T> attribute) {
      return ThreeWay.value(
              base.stream().map(attribute).toList(), attribute.apply(our), attribute.apply(their))
          .orElseThrow(() -> conflict(id, "has a different %s on each side".formatted(name)));
    }
  }
}
