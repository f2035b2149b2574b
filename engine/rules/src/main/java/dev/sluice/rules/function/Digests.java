package dev.sluice.rules.function;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.rules.InvalidRule;
import dev.sluice.rules.server.Server;
import dev.sluice.rules.term.Coercions;
import dev.sluice.rules.term.Collation;
import dev.sluice.rules.term.Term;
import dev.sluice.rules.term.Type;
import dev.sluice.rules.term.Use;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.zip.CRC32;

/** Hashes and encodings of a value's stored bytes. */
final class Digests {
  private final Server server;
  private final Coercions to;

  Digests(Server server) {
    this.server = server;
    this.to = new Coercions(server);
  }

  void addTo(FunctionTable table) {
    table.unary("MD5", term -> digest(term, "MD5"));
    table.unary("SHA1,SHA", term -> digest(term, "SHA-1"));
    table.binary("SHA2", this::sha2);
    table.unary("CRC32", term -> to.bytes(term).map(Type.integer(10, true), Digests::crc32));
    table.unary(
        "HEX",
        term ->
            hex(term)
                .refusing(
                    Use.NUMBER,
                    "Hex digits are used as a decimal number.",
                    "Compare them with text in quotes."));
    table.unary("UNHEX", this::unhex);
  }

  private Term sha2(Term term, Term length) {
    long bits = length.required(Long.class, "The length of SHA2");
    if (!Set.of(0L, 224L, 256L, 384L, 512L).contains(bits)) {
      throw new InvalidRule("SHA2 has no length " + bits + ".", "Use 224, 256, 384 or 512.");
    }
    return digest(term, "SHA-" + (bits == 0 ? 256 : bits));
  }

  private Term digest(Term term, String algorithm) {
    // MariaDB does not know that a hash is ASCII, and so will not mix it with legacy text.
    Collation collation =
        new Collation(server.connectionCollation(), Collation.Claim.CONSTANT, !server.mariaDb());
    return to.bytes(server.mariaDb() ? term : term.readAs(Use.HASHED))
        .map(
            Type.text(2L * instance(algorithm).getDigestLength(), collation),
            (String bytes) ->
                HexFormat.of().formatHex(instance(algorithm).digest(bytes.getBytes(ISO_8859_1))));
  }

  private static MessageDigest instance(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new InvalidRule("This Java has no " + algorithm + ".", "Use another hash.");
    }
  }

  private static long crc32(String bytes) {
    CRC32 sum = new CRC32();
    sum.update(bytes.getBytes(ISO_8859_1));
    return sum.getValue();
  }

  private Term hex(Term term) {
    if (term.kind().numeric()) {
      return to.whole(term)
          .map(
              to.generated(16),
              (Number value) -> Long.toHexString(value.longValue()).toUpperCase(Locale.ROOT));
    }
    Term bytes = to.bytes(term);
    HexFormat format = HexFormat.of().withUpperCase();
    return bytes.map(
        to.generated(2 * bytes.type().length()),
        (String value) -> format.formatHex(value.getBytes(ISO_8859_1)));
  }

  private Term unhex(Term term) {
    Term digits = to.bytes(term);
    return digits.map(
        Type.text(
            digits.type().length() / 2 + 1,
            new Collation("binary", Collation.Claim.CONSTANT, false)),
        (String value) ->
            value.chars().allMatch(HexFormat::isHexDigit)
                ? new String(
                    HexFormat.of().parseHex("0".repeat(value.length() % 2) + value), ISO_8859_1)
                : null);
  }
}
