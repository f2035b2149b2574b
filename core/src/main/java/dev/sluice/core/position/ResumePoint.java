package dev.sluice.core.position;

/**
 * A place between two transactions, from which the binlog can be read again.
 *
 * @param position the place
 * @param fileIdentity tells the file from one of the same name on another server or after a reset;
 *     empty until the file has been opened
 */
public record ResumePoint(BinlogPosition position, String fileIdentity) {}
