package dev.sluice.benchmark.sink;

import com.google.common.collect.Lists;
import dev.sluice.sandbox.PrivateRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/** A Redis that saves nothing, with a hash for each row. */
public final class RedisServer implements SinkServer {
  private static final int BATCH = 1_000;

  private final PrivateRedis server;
  private final Jedis redis;

  public RedisServer(Path home) throws IOException, InterruptedException {
    server = new PrivateRedis(Files.createDirectories(home));
    redis =
        new Jedis(
            "127.0.0.1",
            server.port(),
            DefaultJedisClientConfig.builder()
                .serverDefaultProtocol()
                .timeoutMillis(60_000)
                .build());
  }

  @Override
  public String section() {
    return "redis: {url: \"redis://127.0.0.1:" + server.port() + "\"}";
  }

  @Override
  public String to() {
    return "redis:user:{id}";
  }

  @Override
  public void empty() {
    redis.flushAll();
  }

  @Override
  public void write(List<SinkServer.User> users) {
    for (List<SinkServer.User> batch : Lists.partition(users, BATCH)) {
      try (Pipeline pipeline = redis.pipelined()) {
        batch.forEach(
            user ->
                pipeline.hset(
                    "user:" + user.id(),
                    Map.of("id", "" + user.id(), "name", user.name(), "age", "" + user.age())));
      }
    }
  }

  @Override
  public boolean has(int id) {
    return redis.exists("user:" + id);
  }

  @Override
  public void close() {
    redis.close();
    server.close();
  }
}
