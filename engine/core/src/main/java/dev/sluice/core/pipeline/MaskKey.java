package dev.sluice.core.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.io.Serializable;

/** The secret of all masks. Only its fingerprint is ever stored. */
public record MaskKey(Setting setting) implements Serializable {
  /** HMAC-SHA-256 under the key's UTF-8 bytes. */
  public HashFunction hmac() {
    return Hashing.hmacSha256(setting.value().getBytes(UTF_8));
  }

  /** Tells one key from another. No text has these bytes, so it is no part of any value's mask. */
  public String fingerprint() {
    return hmac().hashBytes(new byte[] {-1, -2, -3}).toString().substring(0, 16);
  }
}
