package dev.sluice.redis;

import com.google.common.base.Strings;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.core.pipeline.Setting;
import dev.sluice.core.problem.Refusal;
import dev.sluice.store.Endpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** One connection to Redis. Every failure is a {@link Refusal} that quotes no value. */
final class Commands implements AutoCloseable {
  static final Endpoint.Urls URLS =
      new Endpoint.Urls("redis", "rediss", "(/\\d{1,4})?", "redis://127.0.0.1:6379/0");

  private static final int CONNECTING_MILLIS = 5_000;
  private static final int ANSWERING_MILLIS = 30_000;

  /** An endpoint with this process's variables and files. */
  static final class Settings {
    private final Endpoint endpoint;
    private final Endpoint.Address address;
    private final JedisClientConfig config;

    @SuppressWarnings("deprecation") // The newer SslOptions take no PEM file.
    Settings(Endpoint endpoint) {
      this.endpoint = endpoint;
      this.address = endpoint.address(URLS);
      String user = Strings.emptyToNull(new Setting(endpoint.user()).value());
      String password = new Setting(endpoint.password()).value();
      DefaultJedisClientConfig.Builder builder =
          DefaultJedisClientConfig.builder()
              .serverDefaultProtocol()
              .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
              .connectionTimeoutMillis(CONNECTING_MILLIS)
              .socketTimeoutMillis(ANSWERING_MILLIS)
              .database(
                  address.path().isEmpty() ? 0 : Integer.parseInt(address.path().substring(1)))
              .user(user)
              .password(user == null ? Strings.emptyToNull(password) : password);
      if (address.scheme().equals(URLS.secure())) {
        SSLParameters checksName = new SSLParameters();
        checksName.setEndpointIdentificationAlgorithm("HTTPS");
        builder
            .ssl(true)
            .sslParameters(checksName)
            .sslSocketFactory(Endpoint.trusting(endpoint.trusted()).getSocketFactory());
      }
      this.config = builder.build();
    }
  }

  private final Settings settings;
  private final Connection connection;

  Commands(Settings settings) {
    this.settings = settings;
    this.connection =
        guarded(
            () ->
                new Connection(
                    new HostAndPort(
                        settings.address.server().getHost(),
                        settings.address.server().getPortOrDefault(Protocol.DEFAULT_PORT)),
                    settings.config));
  }

  static CommandArguments of(Protocol.Command command) {
    return new CommandArguments(command);
  }

  /** The reply to one command. */
  @CanIgnoreReturnValue
  Object run(CommandArguments command) {
    return guarded(() -> connection.executeCommand(command));
  }

  /** Sends all before it reads a reply. That for a key of the wrong type is an exception. */
  List<@Nullable Object> runAll(List<CommandArguments> commands) {
    return guarded(
        () -> {
          commands.forEach(connection::sendCommand);
          List<@Nullable Object> replies = new ArrayList<>(connection.getMany(commands.size()));
          for (Object reply : replies) {
            if (reply instanceof JedisDataException error
                && !String.valueOf(error.getMessage()).startsWith("WRONGTYPE")) {
              throw error;
            }
          }
          return replies;
        });
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (JedisException e) {
      // It closes the socket even so.
    }
  }

  private <T> T guarded(Supplier<T> call) {
    try {
      return call.get();
    } catch (JedisDataException e) {
      // The error for an unknown command goes on with its arguments.
      String error =
          String.valueOf(e.getMessage())
              .replaceFirst("(?s),? with args.*", "")
              .replaceFirst("\\.$", "");
      throw new Refusal(
          "%s answers: %s.".formatted(settings.address, error),
          switch (error.replaceFirst("(?s) .*", "")) {
            case "NOAUTH", "WRONGPASS" -> "Check user and password under redis.";
            case "NOPERM" ->
                "Allow the account the pattern's keys, and INFO, SCAN, SELECT, WATCH, MULTI, EXEC, GET, SET, MSET, DEL, HSET and HGETALL.";
            case "MOVED", "CROSSSLOT", "ASK" -> "Name a server that is not in cluster mode.";
            case "READONLY" -> "Name the primary, not a replica.";
            case "OOM" -> "Give it more memory.";
            default -> "Read that server's log.";
          });
    } catch (JedisException e) {
      throw settings.endpoint.unreachable(settings.address, e);
    }
  }
}
