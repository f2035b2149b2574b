package dev.sluice.binlog.dump;

import dev.sluice.binlog.BinlogFeed;
import dev.sluice.binlog.ExactFeedContract;
import dev.sluice.binlog.FeedException;
import dev.sluice.binlog.Recording;
import dev.sluice.binlog.Source;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.position.ResumePoint;
import dev.sluice.core.schema.TableName;
import java.util.Set;
import org.junit.jupiter.api.Test;

final class DumpFeedTest extends ExactFeedContract {
  DumpFeedTest(Source source) {
    super(source);
  }

  @Test
  void aSourceThatFallsSilentIsAnError() throws Exception {
    try (BinlogFeed feed = open(source.reader(), source.now(), Set.of())) {
      source.whileFrozen(
          () ->
              assertFails(
                  FeedException.Kind.UNAVAILABLE,
                  () -> Recording.until(source, feed, point -> false)));
    }
  }

  @Override
  protected BinlogFeed open(Account account, ResumePoint from, Set<TableName> watched) {
    return DumpFeed.open(account, from, watched);
  }
}
