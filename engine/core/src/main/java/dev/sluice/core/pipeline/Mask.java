package dev.sluice.core.pipeline;

import java.util.Locale;

/** A way to replace a value by one that follows from it and from the mask key. */
public enum Mask {
  HASH,
  EMAIL,
  DIGITS,
  NAME;

  /** As the file spells it. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
