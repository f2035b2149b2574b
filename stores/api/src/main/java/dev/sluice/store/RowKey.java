package dev.sluice.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A row's key in a store. A key of one part is that part. Several are joined by {@code |}, with a
 * backslash before each {@code |} and backslash in them.
 *
 * @param octets one character for each byte
 */
public record RowKey(String octets) {

  public static RowKey ofBytes(byte[] bytes) {
    return new RowKey(new String(bytes, ISO_8859_1));
  }

  public static RowKey joining(List<byte[]> parts) {
    List<String> texts = parts.stream().map(part -> new String(part, ISO_8859_1)).toList();
    if (texts.size() > 1) {
      return new RowKey(
          texts.stream()
              .map(text -> text.replace("\\", "\\\\").replace("|", "\\|"))
              .collect(Collectors.joining("|")));
    }
    // A store may refuse an empty key. So a key that is empty or all backslashes gains one more
    // backslash.
    return new RowKey(isAllBackslashes(texts.get(0)) ? texts.get(0) + '\\' : texts.get(0));
  }

  public static RowKey ofText(String text) {
    return ofBytes(text.getBytes(UTF_8));
  }

  /** For a store whose keys are UTF-8. */
  public String text() {
    return new String(bytes(), UTF_8);
  }

  public byte[] bytes() {
    return octets.getBytes(ISO_8859_1);
  }

  /** The parts that were joined to give this key, unless no such number of parts gives it. */
  public Optional<List<byte[]>> parts(int count) {
    List<String> texts =
        count > 1 ? split() : List.of(isAllBackslashes(octets) ? octets.substring(1) : octets);
    return Optional.of(texts.stream().map(text -> text.getBytes(ISO_8859_1)).toList())
        .filter(parts -> parts.size() == count && joining(parts).equals(this));
  }

  private List<String> split() {
    List<String> texts = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    boolean escaped = false;
    for (int i = 0; i < octets.length(); i++) {
      char octet = octets.charAt(i);
      if (escaped || (octet != '|' && octet != '\\')) {
        text.append(octet);
      } else if (octet == '|') {
        texts.add(text.toString());
        text.setLength(0);
      }
      escaped = !escaped && octet == '\\';
    }
    texts.add(text.toString());
    return texts;
  }

  private static boolean isAllBackslashes(String text) {
    return text.chars().allMatch(octet -> octet == '\\');
  }
}
