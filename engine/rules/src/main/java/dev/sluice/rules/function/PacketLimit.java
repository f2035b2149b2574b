package dev.sluice.rules.function;

import dev.sluice.rules.RuleFailure;
import dev.sluice.rules.server.CharacterSet;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Allowance;
import dev.sluice.rules.term.Type;

/** Bounds text that grows. The servers give NULL or an error past {@code max_allowed_packet}. */
final class PacketLimit {
  /** The least that the setting can be. */
  private static final long SMALLEST = 1024;

  /** Keeps one row from filling a worker's memory. */
  private static final long LARGEST = 64 << 20;

  private final CharacterSet charset;
  private final long bytes;

  PacketLimit(Type type, Server server) {
    this.charset = server.characterSet(type.collation().charset());
    this.bytes =
        type.length() * charset.widest() <= SMALLEST
            ? SMALLEST
            : Math.min(LARGEST, Long.parseLong(server.variable("max_allowed_packet")));
  }

  /** Text up to this length may be made before it is measured. */
  long unchecked() {
    return Math.min(bytes, 1 << 20);
  }

  /** Fails before text of this many characters is made, if it cannot fit. */
  void allow(long characters) {
    requirePacket(characters);
    Allowance.require(characters);
  }

  private void requirePacket(long size) {
    if (size > bytes) {
      throw new RuleFailure("A text grows past max_allowed_packet, or past 64 MB.");
    }
  }

  String checked(String text) {
    if ((long) text.length() * charset.widest() > bytes) {
      requirePacket(charset.encode(text).length);
    }
    return text;
  }
}
