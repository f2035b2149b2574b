package example;

import dev.sluice.rules.RuleFunction;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;

/** UNACCENT('Zoë Müller') is 'Zoe Muller'. examples/README.md builds and runs it. */
public final class Unaccent implements RuleFunction {
  private static final Pattern ACCENTS = Pattern.compile("\\p{InCombiningDiacriticalMarks}+");

  @Override
  public String name() {
    return "UNACCENT";
  }

  @Override
  public List<ValueType> parameters() {
    return List.of(ValueType.TEXT);
  }

  @Override
  public ValueType result() {
    return ValueType.TEXT;
  }

  @Override
  public int version() {
    return 1;
  }

  @Override
  public Object apply(List<Object> arguments) {
    String apart = Normalizer.normalize((String) arguments.get(0), Normalizer.Form.NFD);
    return Normalizer.normalize(ACCENTS.matcher(apart).replaceAll(""), Normalizer.Form.NFC);
  }
}
