package dev.sluice.database.store;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.base.Throwables;
import com.google.common.reflect.Reflection;
import dev.sluice.core.pipeline.Account;
import dev.sluice.core.plan.Plan;
import dev.sluice.database.DatabaseException;
import dev.sluice.database.RowWriter;
import dev.sluice.database.Session;
import java.lang.reflect.InvocationTargetException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.ibatis.logging.nologging.NoLoggingImpl;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.LocalCacheScope;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;

/** A session on the target server, with MyBatis mappers for Sluice's tables. Not thread-safe. */
public final class Store implements AutoCloseable {
  private static final Map<String, SqlSessionFactory> MYBATIS = new ConcurrentHashMap<>();

  private final Session session;
  private final SqlSession mapped;
  private final Supplier<Function<Plan, RowWriter>> writers;
  private final Map<Class<?>, Object> mappers = new HashMap<>();
  private int formatSeen;

  private Store(Session session) {
    this.session = session;
    this.mapped =
        MYBATIS
            .computeIfAbsent(session.dialect().id(), Store::mybatis)
            .openSession(session.connection());
    this.writers = Suppliers.memoize(() -> session.dialect().writers(session, statements()::run));
  }

  public static Store open(Account target) {
    return new Store(Session.open(target));
  }

  public Session session() {
    return session;
  }

  /** Whether the sluice database is there. Once it is seen, the server is not asked again. */
  public boolean hasSchema() {
    return hasFormat(1);
  }

  /** Empty until a bridge of this release has created or upgraded the database. */
  public Optional<Admissions> admissions() {
    return hasFormat(2) ? Optional.of(mapper(Admissions.class)) : Optional.empty();
  }

  /** Empty until a bridge of this release has created or upgraded the database. */
  public Optional<Verdicts> verdicts() {
    return hasFormat(2) ? Optional.of(mapper(Verdicts.class)) : Optional.empty();
  }

  /** Empty until a bridge of this release has created or upgraded the database. */
  public Optional<Rosters> rosters() {
    return hasFormat(3) ? Optional.of(mapper(Rosters.class)) : Optional.empty();
  }

  /** Empty until a bridge of this release has created or upgraded the database. */
  public Optional<Applies> applies() {
    return hasFormat(3) ? Optional.of(mapper(Applies.class)) : Optional.empty();
  }

  /** Records what a comparison of a whole table has left wrong, which may be nothing. */
  public void recordVerdict(String target, long wrongRows) {
    if (wrongRows == 0) {
      verdicts().ifPresent(verdicts -> verdicts.acquit(target));
      targetStates().markProved(target);
    } else {
      targetStates().markUnproved(target);
      verdicts().ifPresent(verdicts -> verdicts.markWrong(target, wrongRows));
    }
  }

  /** Empty until a bridge of this release has created or upgraded the database. */
  public Optional<Views> views() {
    return hasFormat(3) ? Optional.of(mapper(Views.class)) : Optional.empty();
  }

  /** Empty until a bridge of this release has created or upgraded the database. */
  public Optional<Deliveries> deliveries() {
    return hasFormat(3) ? Optional.of(mapper(Deliveries.class)) : Optional.empty();
  }

  public Readers readers() {
    return mapper(Readers.class);
  }

  public Checkpoints checkpoints() {
    return mapper(Checkpoints.class);
  }

  public TargetStates targetStates() {
    return mapper(TargetStates.class);
  }

  public Rejects rejects() {
    return mapper(Rejects.class);
  }

  public Deferrals deferrals() {
    return mapper(Deferrals.class);
  }

  public Counts counts() {
    return mapper(Counts.class);
  }

  public Bridges bridges() {
    return mapper(Bridges.class);
  }

  public Requests requests() {
    return mapper(Requests.class);
  }

  public Outbox outbox() {
    return mapper(Outbox.class);
  }

  public Offsets offsets() {
    return mapper(Offsets.class);
  }

  public RowWriter writerOf(Plan plan) {
    return writers.get().apply(plan);
  }

  public Statements statements() {
    return mapper(Statements.class);
  }

  @Override
  public void close() {
    session.close();
  }

  private boolean hasFormat(int least) {
    formatSeen = formatSeen >= least ? formatSeen : StoreSchema.format(session);
    return formatSeen >= least;
  }

  private <T> T mapper(Class<T> type) {
    return type.cast(mappers.computeIfAbsent(type, this::newMapper));
  }

  /** A mapper whose failures are {@link DatabaseException}s, like those of a {@link Session}. */
  private <T> T newMapper(Class<T> type) {
    T mapper = mapped.getMapper(type);
    return Reflection.newProxy(
        type,
        (proxy, method, arguments) -> {
          try {
            return method.invoke(mapper, arguments);
          } catch (InvocationTargetException e) {
            for (Throwable cause : Throwables.getCausalChain(e)) {
              if (cause instanceof SQLException failure) {
                throw new DatabaseException(failure);
              }
            }
            throw requireNonNull(e.getCause());
          }
        });
  }

  private static SqlSessionFactory mybatis(String dialect) {
    Configuration configuration = new Configuration();
    configuration.setDatabaseId(dialect);
    configuration.setLocalCacheScope(LocalCacheScope.STATEMENT);
    configuration.setCacheEnabled(false);
    configuration.setLogImpl(NoLoggingImpl.class);
    Stream.of(
            Checkpoints.class,
            TargetStates.class,
            Rejects.class,
            Counts.class,
            Bridges.class,
            Requests.class,
            Outbox.class,
            Deliveries.class,
            Offsets.class,
            Admissions.class,
            Verdicts.class,
            Deferrals.class,
            Rosters.class,
            Applies.class,
            Views.class,
            Readers.class,
            Statements.class)
        .forEach(configuration::addMapper);
    return new SqlSessionFactoryBuilder().build(configuration);
  }
}
