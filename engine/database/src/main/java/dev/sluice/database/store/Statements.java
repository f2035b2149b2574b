package dev.sluice.database.store;

import dev.sluice.database.Sql;
import java.util.List;
import org.apache.ibatis.annotations.Lang;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.BoundSql;
import org.apache.ibatis.mapping.SqlSource;
import org.apache.ibatis.mapping.StatementType;
import org.apache.ibatis.scripting.defaults.RawLanguageDriver;
import org.apache.ibatis.session.Configuration;

/** Runs statements on the users' tables, whose shape is known only from a plan. */
public interface Statements {
  /** Takes a statement whose values are literals. */
  @Lang(Verbatim.class)
  @Options(statementType = StatementType.STATEMENT)
  @Update("the statement is the parameter")
  void run(Sql statement);

  /** Takes a {@link Sql} as it is. MyBatis's own languages would read placeholders in it. */
  final class Verbatim extends RawLanguageDriver {
    @Override
    public SqlSource createSqlSource(Configuration configuration, String script, Class<?> type) {
      return parameter ->
          new BoundSql(configuration, ((Sql) parameter).text(), List.of(), parameter);
    }
  }
}
