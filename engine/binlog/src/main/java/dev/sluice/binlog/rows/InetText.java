package dev.sluice.binlog.rows;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Prints addresses as MariaDB does, which unlike RFC 5952 shortens even a single zero group. */
final class InetText {
  private static final int GROUPS = 8;

  private InetText() {}

  static String version4(byte[] address, int start) {
    return IntStream.range(start, start + 4)
        .mapToObj(i -> Integer.toString(Byte.toUnsignedInt(address[i])))
        .collect(joining("."));
  }

  static String version6(byte[] address) {
    int[] groups = ByteBuffer.wrap(address).asCharBuffer().chars().toArray();
    int gapStart = 0;
    int gapLength = 0;
    int run = 0;
    for (int i = 0; i < GROUPS; i++) {
      run = groups[i] == 0 ? run + 1 : 0;
      if (run > gapLength) {
        gapLength = run;
        gapStart = i + 1 - run;
      }
    }
    if (gapLength == 0) {
      return hex(groups, 0, GROUPS);
    }
    if (gapStart == 0 && gapLength == 6) {
      return "::" + version4(address, 12);
    }
    if (gapStart == 0 && gapLength == 5 && groups[5] == 0xFFFF) {
      return "::ffff:" + version4(address, 12);
    }
    return hex(groups, 0, gapStart) + "::" + hex(groups, gapStart + gapLength, GROUPS);
  }

  private static String hex(int[] groups, int from, int to) {
    return Arrays.stream(groups, from, to).mapToObj(Integer::toHexString).collect(joining(":"));
  }
}
