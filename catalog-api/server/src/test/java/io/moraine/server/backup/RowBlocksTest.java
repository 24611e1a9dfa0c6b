package io.moraine.server.backup;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.backup.Block;
import io.moraine.versionstore.encoding.Encoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowBlocksTest {
  @Test
  void refusesEndlessRowsWithoutColumns() throws SQLException {
    Encoder body = new Encoder().text("t").list(List.of(), Encoder::text).number(Long.MAX_VALUE);
    Block block = new Block(Block.Kind.ROWS, body.toBytes().array());

    try (Connection database = DriverManager.getConnection("jdbc:h2:mem:")) {
      assertThatThrownBy(() -> RowBlocks.loadRows(block, database))
          .hasMessage("A stored block of rows has no columns");
    }
  }
}
