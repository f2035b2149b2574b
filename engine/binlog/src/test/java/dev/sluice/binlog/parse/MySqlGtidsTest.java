package dev.sluice.binlog.parse;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MySqlGtidsTest {
  @Test
  void itsTextAlwaysNamesExactlyWhatWasAdded() {
    Random dice = new Random(1);
    List<UUID> servers = List.of(new UUID(1, 1), new UUID(-1, 2));
    MySqlGtids gtids = new MySqlGtids();
    Set<String> added = new HashSet<>();
    UUID server = servers.get(0);
    long number = 0;
    for (int i = 0; i < 500; i++) {
      if (dice.nextInt(4) == 0) {
        server = servers.get(dice.nextInt(2));
        number = dice.nextInt(i + 1);
      }
      number++;
      assertThat(gtids.add(server, number)).isEqualTo(added.add(server + ":" + number));
      assertThat(members(gtids.toString())).isEqualTo(added);
    }
    assertThat(members(MySqlGtids.parse(gtids.toString()).orElseThrow().toString()))
        .isEqualTo(added);
  }

  @Test
  void aSetWithTagsIsNotRead() {
    assertThat(MySqlGtids.parse(new UUID(1, 1) + ":1-5:tag:1")).isEmpty();
  }

  private static Set<String> members(String text) {
    Set<String> members = new HashSet<>();
    for (String part : Splitter.on(',').split(text)) {
      List<String> fields = Splitter.on(':').splitToList(part);
      for (String interval : fields.subList(1, fields.size())) {
        List<String> ends = Splitter.on('-').splitToList(interval);
        LongStream.rangeClosed(Long.parseLong(ends.get(0)), Long.parseLong(ends.get(1)))
            .forEach(number -> members.add(fields.get(0) + ":" + number));
      }
    }
    return members;
  }
}
