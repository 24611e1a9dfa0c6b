package io.moraine.core.merge.oracle;

import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.merge.Isolation;
import java.util.List;
import java.util.stream.Stream;

/**
 * The temper of one history. Each has a few favourite moves, as rare meetings of three or four
 * operations would hardly ever happen if all moves were always equally likely.
 *
 * @param homePercent how often a branch writes to a partition of its own
 * @param sharedKeyPercent how often a new row takes a key that other branches use too
 * @param writes the moves to draw from, each as often as it should come up
 */
record Habits(
    TableShape shape,
    int homePercent,
    int sharedKeyPercent,
    List<WriteMode> modes,
    List<Isolation> isolations,
    List<Move> writes,
    List<Move> exchanges) {

  static Habits roll(Dice dice) {
    return new Habits(
        new TableShape(dice.oneOf(List.of(1, 2, 2, 2, 3, 3)), dice.chance(35), dice.chance(80)),
        dice.oneOf(List.of(0, 60, 95)),
        dice.oneOf(List.of(20, 50, 90)),
        Stream.generate(() -> dice.oneOf(List.of(WriteMode.values()))).limit(3).toList(),
        Stream.generate(
                () ->
                    dice.oneOf(
                        List.of(
                            Isolation.SNAPSHOT,
                            Isolation.SNAPSHOT,
                            Isolation.SNAPSHOT,
                            Isolation.PARTITION,
                            Isolation.PARTITION,
                            Isolation.TABLE)))
            .limit(3)
            .toList(),
        favourites(dice, Move.WRITES, Move.APPEND, dice.between(3, 9)),
        favourites(dice, Move.EXCHANGES, Move.MERGE, dice.between(1, 4)));
  }

  private static List<Move> favourites(Dice dice, List<Move> all, Move staple, int count) {
    return Stream.concat(
            Stream.of(staple, staple), Stream.generate(() -> dice.oneOf(all)).limit(count))
        .toList();
  }
}
