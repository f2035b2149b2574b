package dev.sluice.store;

import dev.sluice.core.pipeline.Setting;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What stands after a key of the pipeline file. Each reading gives the value, or records a problem
 * and gives nothing.
 */
public interface Written {
  /** A map whose keys are fixed. */
  interface Keys {
    Optional<? extends Written> optional(String key);

    Optional<? extends Written> required(String key, String example);
  }

  /** How problems name it, such as {@code source.url}. */
  String name();

  int line();

  /** Records a problem. It must not quote the value, which may be a secret. */
  <T> Optional<T> refuse(String cause, String remedy);

  /** Text that is not empty, without surrounding space. */
  Optional<String> text();

  /** One of some words in lower case, however it is written. */
  default Optional<String> oneOf(List<String> words) {
    return text()
        .map(text -> text.toLowerCase(Locale.ROOT))
        .flatMap(
            word ->
                words.contains(word)
                    ? Optional.of(word)
                    : refuse(
                        name() + " is not " + String.join(" or ", words) + ".",
                        "Write one of them."));
  }

  /** Text that may name environment variables. */
  Optional<Setting> setting();

  /** The SQL of a rule. */
  Optional<String> rule();

  /** A list's items. Anything else counts as a list of one. */
  List<? extends Written> items(String itemName);

  /** A map with free keys, in order. */
  Map<String, ? extends Written> entries();

  /** A map that may hold these keys. */
  Optional<? extends Keys> section(List<String> keys);
}
