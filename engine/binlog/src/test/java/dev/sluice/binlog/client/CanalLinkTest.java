package dev.sluice.binlog.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.binlog.Source;
import dev.sluice.binlog.server.Configurations;
import dev.sluice.binlog.wire.Subscription;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(Source.Shared.class)
final class CanalLinkTest {
  @Test
  void sendsRequestsWithoutDelay(Source source, @TempDir Path state) {
    Configurations.serve(
        source.reader(),
        state,
        access -> {
          try (CanalLink link = new CanalLink(access)) {
            link.subscribe(new Subscription(source.now(), Set.of()).filter());
            assertThat(link.socket().getTcpNoDelay()).isTrue();
          }
        });
  }
}
