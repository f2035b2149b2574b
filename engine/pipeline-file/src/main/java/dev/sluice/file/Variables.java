package dev.sluice.file;

import dev.sluice.core.pipeline.Setting;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The environment that settings are checked against.
 *
 * @param required whether a variable that is not set is a problem
 */
record Variables(Map<String, String> environment, boolean required) {
  /** A setting that is not empty. */
  Optional<Setting> setting(Value value) {
    return value.text().flatMap(text -> checked(value, new Setting(text)));
  }

  /** A setting whose every character counts, and that may be empty. */
  Optional<Setting> exactSetting(Value value) {
    return value.anyText().flatMap(text -> checked(value, new Setting(text)));
  }

  /** What a setting stands for, where this environment can tell. */
  Optional<String> resolve(Setting setting) {
    return unset(setting).isEmpty() ? Optional.of(setting.value(environment)) : Optional.empty();
  }

  private Optional<Setting> checked(Value value, Setting setting) {
    List<String> unset = required ? unset(setting) : List.of();
    for (String name : unset) {
      value.refuse(
          "The environment variable " + name + ", which " + value.name() + " uses, is not set.",
          "Export it for this process.");
    }
    return unset.isEmpty() ? Optional.of(setting) : Optional.empty();
  }

  private List<String> unset(Setting setting) {
    return setting.variables().stream().filter(name -> !environment.containsKey(name)).toList();
  }
}
