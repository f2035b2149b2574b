package dev.sluice.rules;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes expressions from templates, in which {@code #X} stands for an expression of a sort:
 * Boolean, Integer, Number, String, Date, Time, Json, Written date or Any. Lower-case sorts are
 * constants.
 */
final class RandomRules {
  private static final Map<Character, List<String>> TEMPLATES =
      Map.of(
          'B',
          lines(
              """
              #N #o #N ; #I #o #I ; #S #o #S ; #S #o #s ; #S #o #s ; #D #o #D ; #D #o #d ; #D #o #c ; #T #o #T ; #T #o #t
              #S #o #N ; #N #o 0 ; #D #o 0 ; #D #o 20240131 ; #N % #n #o 0 ; #I #o #q ; #N #o #q ; #A IS NULL ; #A IS NOT NULL ; #A IS TRUE ; #N IS NOT FALSE
              #B AND #B ; #B OR #B ; #B XOR #B ; NOT #B ; #B AND #B OR NOT #B ; !#N ; !!#N ; ! !#I ; ! - ~#I ; #A AND #B
              #I IN (#i, #i, #I) ; #N NOT IN (#n, #N, NULL) ; #S IN (#s, #s, #s) ; #S NOT IN (#s, #S) ; #D IN (#d, #d)
              #I IN (#q, #q) ; #N BETWEEN #N AND #N ; #S BETWEEN #s AND #S ; #D NOT BETWEEN #d AND #D ; #T BETWEEN #t AND #t
              #S LIKE #l ; #S NOT LIKE #S ; #A LIKE #l ; #S LIKE 'a!%%' ESCAPE '!' ; #S REGEXP #r ; #S NOT RLIKE #r
              #I #x #I #x #I ; #k #x #I #x #k #x #I ; NOT #I #x #I ; - #I #x #I IS NULL ; ~ #I #x ! #k ; #I #x #I IN (1, 2) #x #k
              #I #x #k BETWEEN #k AND #k #x #I ; #I #x #k LIKE #k #x #k ; BINARY #S #o #s ; NOT #I IS TRUE #x #k
              JSON_VALID(#J) ; JSON_EXTRACT(#J, #p) #o #s ; JSON_EXTRACT(#J, #p) #o #i"""),
          'I',
          lines(
              """
              #I + #I ; #I - #I ; #I * #i ; #I DIV #I ; #N DIV #N ; #I % #I ; #I MOD #i + #i ; -#I ; ABS(#I) ; SIGN(#N) ; #B
              #I & #I ; #I | #i ; #I ^ #I ; #I << #k ; #I >> #k ; ~#I ; #I & 0x0F ; ROUND(#I, #k)
              CAST(#A AS SIGNED) ; CAST(#A AS UNSIGNED) ; LENGTH(#A) ; CHAR_LENGTH(#S) ; ASCII(#S) ; CRC32(#S)
              LOCATE(#s, #S) ; LOCATE(#S, #S, #k) ; INSTR(#S, #s) ; FIND_IN_SET(#s, #S) ; STRCMP(#S, #S)
              YEAR(#E) ; MONTH(#E) ; DAY(#E) ; QUARTER(#D) ; HOUR(#D) ; HOUR(#T) ; MINUTE(#T) ; SECOND(#D) ; MICROSECOND(#D)
              WEEKDAY(#E) ; DAYOFWEEK(#D) ; DAYOFYEAR(#D) ; WEEK(#D) ; WEEK(#D, #k) ; YEARWEEK(#D, #k) ; TO_DAYS(#E)
              EXTRACT(#u FROM #D) ; DATEDIFF(#E, #D) ; DATEDIFF(#D, #d) ; TIMESTAMPDIFF(#u, #D, #E)
              TIMESTAMPDIFF(#u, #D, #c) ; DATEDIFF(#c, #D)
              IF(#B, #I, #I) ; COALESCE(#I, #i) ; NULLIF(#I, #I) ; GREATEST(#I, #I) ; CASE #S WHEN #s THEN #I WHEN #s THEN #i END"""),
          'N',
          lines(
              """
              #I ; #I ; #N + #N ; #N - #N ; #N * #N ; #N / #N ; #I / #I ; #N % #N ; -#N ; #N + #N * #n ; #A + #n ; ABS(#N)
              ROUND(#N) ; ROUND(#N, #k) ; ROUND(#S, 1) ; TRUNCATE(#N, #k) ; FLOOR(#N) ; CEIL(#N) ; SQRT(#N)
              CAST(#A AS DECIMAL(12,3)) ; CONVERT(#N, DECIMAL(4)) ; CAST(#A AS DOUBLE) ; UNIX_TIMESTAMP(#D) ; TIME_TO_SEC(#T)
              IF(#B, #N, #N) ; IFNULL(#N, #N) ; NULLIF(#N, #n) ; LEAST(#N, #N, #n) ; CASE WHEN #B THEN #N ELSE #N END
              CASE #N WHEN #n THEN #n WHEN #N THEN #N ELSE #i END"""),
          'S',
          lines(
              """
              TRIM(#S) ; LTRIM(#S) ; RTRIM(#A) ; TRIM(BOTH #s FROM #S) ; TRIM(LEADING '0' FROM #A) ; TRIM(TRAILING #S FROM #S)
              LOWER(#S) ; UPPER(#S) ; LEFT(#A, #k) ; RIGHT(#S, #I) ; SUBSTRING(#S, #k) ; SUBSTR(#S, #I, #k) ; SUBSTRING(#S FROM #k FOR #k)
              SUBSTRING_INDEX(#S, #s, #k) ; REPLACE(#S, #s, #s) ; REPLACE(#A, #S, #S) ; LPAD(#A, #k, #s) ; RPAD(#S, 12, #S)
              CONCAT(#S, #s) ; CONCAT(#A, #A) ; CONCAT(#N) ; CONCAT_WS(#s, #S, #A) ; REVERSE(#S) ; REPEAT(#S, #k) ; INSERT(#S, #k, #k, #s)
              REGEXP_REPLACE(#S, #r, #w) ; REGEXP_SUBSTR(#S, #r) ; MD5(#A) ; MD5(LOWER(#S)) ; SHA1(#S) ; SHA2(#S, 256) ; HEX(#S) ; HEX(#I) ; UNHEX(#S)
              CAST(#A AS CHAR) ; CAST(#S AS CHAR(3)) ; BINARY #S ; CAST(#S AS BINARY(4)) ; CONVERT(#S USING utf8mb4)
              CONVERT(#S USING utf8mb4) COLLATE utf8mb4_unicode_ci ; #s COLLATE utf8mb4_bin
              DATE_FORMAT(#E, #f) ; MONTHNAME(#D) ; DAYNAME(#D) ; FROM_UNIXTIME(#I, #f)
              JSON_UNQUOTE(JSON_EXTRACT(#J, #p)) ; JSON_VALUE(#J, #p) ; JSON_UNQUOTE(#J) ; CONCAT(#J)
              IF(#B, #S, #s) ; COALESCE(#S, #S) ; IFNULL(#A, #A) ; NULLIF(#S, #s) ; GREATEST(#S, #s) ; LEAST(#S, #S)
              CASE WHEN #B THEN #s WHEN #B THEN #A END"""),
          'D',
          lines(
              """
              DATE(#E) ; CAST(#E AS DATE) ; CAST(#E AS DATETIME) ; CAST(#D AS DATETIME(2)) ; #D + INTERVAL #k #u ; #D - INTERVAL #I #u
              DATE_ADD(#D, INTERVAL #i #u) ; DATE_SUB(#D, INTERVAL '3' #u) ; ADDDATE(#D, #k) ; TIMESTAMPADD(#u, #k, #D) ; LAST_DAY(#E)
              STR_TO_DATE(#W, #g) ; STR_TO_DATE(#W, #g) ; FROM_UNIXTIME(#I) ; FROM_UNIXTIME(price + #I) ; COALESCE(#D, #D) ; IF(#B, #D, #D) ; GREATEST(#D, #D) ; NULLIF(#D, #d)
              CONVERT_TZ(written, #z, #z) ; CONVERT_TZ(#D, #z, #z) ; IFNULL(#D, #c)"""),
          'T',
          lines(
              "TIME(#D) ; CAST(#T AS TIME) ; CAST(#D AS TIME(3)) ; IFNULL(#T, #T) ; LEAST(#T, #T) ; STR_TO_DATE(#W, '%h:%i:%s %p')"),
          'J',
          lines(
              """
              JSON_EXTRACT(#J, #p) ; JSON_EXTRACT(#J, #p) ; JSON_EXTRACT(#J, #p)
              JSON_OBJECT('b', #s, 'a', #A) ; JSON_OBJECT(#S, #B, #s, #I) ; JSON_OBJECT('a', JSON_EXTRACT(#J, #p))"""),
          'W',
          lines("TRIM(#W) ; NULLIF(#W, '') ; DATE_FORMAT(#D, #g)"));

  private static final Map<Character, List<String>> CONSTANTS =
      Map.ofEntries(
          Map.entry('o', lines("= ; = ; <> ; < ; <= ; > ; >= ; <=> ; !=")),
          Map.entry(
              'x',
              lines(
                  "+ ; - ; * ; DIV ; % ; MOD ; & ; | ; ^ ; << ; = ; < ; <> ; <=> ; AND ; OR ; XOR ; && ; ||")),
          Map.entry('k', lines("0 ; 1 ; 1 ; 2 ; 2 ; 3 ; 5 ; -1 ; -2")),
          Map.entry(
              'i', lines("0 ; 1 ; 2 ; 3 ; 10 ; 12 ; -1 ; -7 ; 100 ; 2024 ; 4294967296 ; TRUE")),
          Map.entry(
              'n',
              lines(
                  "0 ; 1 ; 3 ; -2 ; 0.5 ; 2.50 ; 1.19 ; -0.001 ; 19.99 ; 0.1 ; 1e0 ; 2.5e-1 ; 18446744073709551615")),
          Map.entry(
              'q',
              lines("'0' ; '1' ; '12' ; '-1' ; '2.5' ; '10x' ; '' ; '9007199254740992' ; '0.1'")),
          Map.entry('s', DirtyTable.TEXTS.stream().map(text -> "'" + text + "'").toList()),
          Map.entry(
              'd',
              lines(
                  "'2024-01-31' ; '2024-01-31 12:30:45.123456' ; '2024-2-29' ; '2023-12-31 16:00:00' ; '20210103' ; DATE '2024-01-05' ; TIMESTAMP '1999-12-31 23:59:59'")),
          Map.entry(
              'c',
              lines("CURDATE() ; CURRENT_DATE ; CURRENT_DATE() ; (CURDATE() - INTERVAL 1 DAY)")),
          Map.entry('z', lines("'+00:00' ; '+08:00' ; '-03:30' ; '+13:00' ; 'SYSTEM'")),
          Map.entry('t', lines("'12:30:45' ; '00:00' ; '-01:02:03' ; TIME '12:30:45.5'")),
          Map.entry(
              'u',
              lines(
                  "DAY ; DAY ; MONTH ; YEAR ; HOUR ; MINUTE ; SECOND ; WEEK ; QUARTER ; MICROSECOND")),
          Map.entry(
              'l',
              lines(
                  "'a%' ; '%a%' ; '_' ; '%b_' ; '%@%.org' ; 'stra_e' ; '%É%' ; 'a\\%c' ; '中%' ; '%😀%' ; '' ; '%1%2%' ; 'a ' ; '%\\\\\\\\%' ; '%ss%'")),
          Map.entry(
              'p',
              lines(
                  "'$' ; '$.a' ; '$.a' ; '$.b' ; '$.b[1]' ; '$.b.c' ; '$[0]' ; '$[2][0]' ; '$.\"k y\"' ; '$.\"中\"'")),
          Map.entry('w', lines("'' ; '-' ; '<\\\\0>' ; '$0$0' ; 'é' ; '\\\\1$1'")),
          Map.entry(
              'r',
              lines(
                  """
                  'a' ; '^a' ; 'b$' ; '^[0-9]+$' ; '[^0-9]' ; '\\\\d+' ; '\\\\D' ; '\\\\s+' ; '^\\\\s+|\\\\s+$' ; '(\\\\w)\\\\W' ; '[a-c]{2,}' ; '^.$'
                  '(a|ab)(c|$)' ; '[[:alpha:]]+' ; '[^[:alnum:] ]' ; '^[\\\\w.+-]+@[a-z]+\\\\.[a-z]{2,4}$' ; 'é|Ω' ; '(.+?)[,x]' ; '[一-龥]' ; 'stras+e' ; '^$' ; '[[:upper:]]'""")),
          Map.entry(
              'f',
              lines(
                  "'%Y-%m-%d' ; '%y%c%e %k:%i:%s.%f' ; '%W %D %M' ; '%a %b %r' ; '%T %l%p %%%Q' ; '%Y年%m月' ; '%j %w' ; '%U %u %X%V %x%v'")),
          Map.entry(
              'g',
              lines(
                  "'%Y-%m-%d' ; '%Y-%m-%d %H:%i:%s' ; '%d/%m/%Y' ; '%c/%e/%y' ; '%Y%m%d' ; '%e %b %Y' ; '%M %D, %Y' ; '%Y-%m-%dT%T.%f' ; '%Y年%m月%d日' ; '%Y-%m'")));

  private static final Pattern PLACEHOLDER = Pattern.compile("#(\\w)");
  private static final Pattern SELF_CONTAINED = Pattern.compile("[A-Z_0-9]+\\(#.*\\)|CASE.*END");

  private final Random random;
  private final List<DirtyTable.Field> fields;

  /** Most texts of one expression share a column, or few would have collations that mix. */
  private String favourite = "";

  RandomRules(Random random, boolean mariaDb) {
    this.random = random;
    this.fields = DirtyTable.fields(mariaDb);
  }

  String next() {
    favourite = column('S');
    return compound("BBBIINNSSSSDDTJ".charAt(random.nextInt(15)), 1 + random.nextInt(3));
  }

  private String compound(char sort, int depth) {
    String template = any(TEMPLATES.get(sort));
    String filled =
        PLACEHOLDER
            .matcher(template)
            .replaceAll(hole -> Matcher.quoteReplacement(fill(hole.group(1).charAt(0), depth - 1)));
    return SELF_CONTAINED.matcher(template).matches() ? filled : "(" + filled + ")";
  }

  private String fill(char sort, int depth) {
    if (Character.isLowerCase(sort)) {
      return any(CONSTANTS.get(sort));
    }
    if (sort == 'A' || sort == 'E') {
      String sorts = sort == 'A' ? "INNSSSDT" : "DDDWWWI";
      return fill(sorts.charAt(random.nextInt(sorts.length())), depth);
    }
    if (sort == 'B' || (depth > 0 && random.nextInt(3) > 0)) {
      return depth < -1 ? "(tiny > 1)" : compound(sort, depth);
    }
    if (random.nextInt(8) == 0 && "INS".indexOf(sort) >= 0) {
      return random.nextInt(10) == 0 ? "NULL" : any(CONSTANTS.get(Character.toLowerCase(sort)));
    }
    return sort == 'S' && random.nextInt(4) > 0 ? favourite : column(sort);
  }

  private String column(char sort) {
    return any(
        fields.stream().filter(field -> field.sort() == sort).map(DirtyTable.Field::name).toList());
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> lines(String text) {
    return Splitter.onPattern(" ; |\n").splitToList(text);
  }
}
