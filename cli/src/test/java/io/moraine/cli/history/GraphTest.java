package io.moraine.cli.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.cli.output.Line;
import java.util.List;
import org.junit.jupiter.api.Test;

class GraphTest {
  @Test
  void drawsAMerge() {
    assertThat(draw("m:ts", "s:b", "t:b", "b:"))
        .isEqualTo(
            """
            *   m
            |\\
            | * s
            * | t
            |/
            * b
            """);
  }

  @Test
  void drawsAMergeOfABranchThatWasOnlyAhead() {
    assertThat(draw("m:bs", "s:b", "b:"))
        .isEqualTo(
            """
            *   m
            |\\
            | * s
            |/
            * b
            """);
  }

  @Test
  void shiftsLanesAsideAndCrossesThem() {
    assertThat(draw("m:ny", "n:bx", "y:b", "x:b", "b:"))
        .isEqualTo(
            """
            *   m
            |\\
            * |   n
            |\\ \\
            | | * y
            | |/
            |/|
            | * x
            |/
            * b
            """);
  }

  @Test
  void drawsACrissCross() {
    assertThat(draw("m:lr", "l:ea", "r:ae", "e:b", "a:b", "b:"))
        .isEqualTo(
            """
            *   m
            |\\
            * |   l
            |\\ \\
            | | * r
            | |/
            |/|
            * | e
            | * a
            |/
            * b
            """);
  }

  @Test
  void keepsLongerTextInOneColumn() {
    List<Line> text = List.of(Line.of("one"), Line.of("two"), Line.EMPTY, Line.of("three"));

    assertThat(new Graph().draw("m", List.of("t", "s"), text))
        .map(Line::toString)
        .containsExactly("*   one", "|\\  two", "| |", "| | three");
  }

  /** Each commit is a letter, a colon and the letters of its parents. */
  private static String draw(String... commits) {
    var graph = new Graph();
    var drawing = new StringBuilder();
    for (String commit : commits) {
      String id = commit.substring(0, 1);
      List<String> parents = commit.substring(2).chars().mapToObj(Character::toString).toList();
      graph.draw(id, parents, List.of(Line.of(id))).forEach(l -> drawing.append(l).append('\n'));
    }
    return drawing.toString();
  }
}
