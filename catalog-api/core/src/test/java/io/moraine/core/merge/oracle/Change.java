package io.moraine.core.merge.oracle;

import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What one commit did to one table when it first ran. It is the same change by whatever route it
 * reaches a branch.
 *
 * @param number rises with time
 * @param seen what its table had absorbed before it
 * @param rows what it adds to each row's count; a row is live while its count is positive
 * @param discards what a resolution throws away
 */
record Change(
    int number,
    Kind kind,
    Set<Change> seen,
    Map<Fact, Integer> rows,
    Map<String, String> attributes,
    Set<Change> discards,
    Reach reach)
    implements Comparable<Change> {

  /**
   * How far a change goes beyond the rows that it changed.
   *
   * @param parts those whose files it may have touched
   * @param claims the rows that it would have removed, had it seen them
   */
  record Reach(Set<String> parts, Predicate<Fact> claims) {
    static final Reach ANYWHERE = new Reach(Set.copyOf(Fact.PARTS), row -> false);
  }

  Stream<Fact> inserted() {
    return rows.keySet().stream().filter(row -> rows.get(row) > 0);
  }

  Stream<Fact> removed() {
    return rows.keySet().stream().filter(row -> rows.get(row) < 0);
  }

  @Override
  public int compareTo(Change other) {
    return Integer.compare(number, other.number);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Change change && number == change.number;
  }

  @Override
  public int hashCode() {
    return number;
  }

  @Override
  public String toString() {
    return kind + "#" + number;
  }
}
