package dev.sluice.binlog.message;

/**
 * Bytes that are not one of Canal's messages. It has no cause, since a parser's would quote them.
 */
public final class MalformedMessage extends Exception {
  private static final long serialVersionUID = 1;

  MalformedMessage(String flaw) {
    super(flaw);
  }
}
