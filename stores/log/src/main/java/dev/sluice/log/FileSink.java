package dev.sluice.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.core.problem.Refusal;
import dev.sluice.store.Parcel;
import dev.sluice.store.SinkWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Appends JSON lines to a file. It opens the file for each delivery, so the file can be rotated.
 */
record FileSink(Path file) implements SinkWriter {
  private static final int BLOCK = 1 << 16;

  static void require(Path file) {
    Path full = file.toAbsolutePath();
    Path folder = full.resolveSibling("");
    if (Files.exists(full)
        ? !Files.isRegularFile(full) || !Files.isWritable(full)
        : !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new Refusal(
          full + " is no ordinary file that this process can write.",
          "Create its folder, or choose another path. For a pipe, write `to: log` with `format: json`.");
    }
  }

  @Override
  public void deliver(List<Parcel> parcels) {
    require(file);
    // Several entries may share a file. A lock on it keeps out only other processes.
    synchronized (FileSink.class) {
      try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
        var unused = channel.lock();
        endLastLine(channel);
        JsonLines.write(
            parcels,
            new BufferedOutputStream(
                Channels.newOutputStream(channel.position(channel.size())), BLOCK));
        channel.force(false);
      } catch (IOException e) {
        throw new Refusal(
            file.toAbsolutePath() + " cannot be written (" + e + ").",
            "Check the free space of its disk.");
      }
    }
  }

  @Override
  public void close() {}

  /**
   * Removes a line of ours that a crash cut short, since it comes again. Anyone else's is only
   * ended.
   */
  private static void endLastLine(FileChannel channel) throws IOException {
    long size = channel.size();
    long start = size;
    for (int newline = -1; newline < 0 && start > 0; ) {
      int length = (int) Math.min(start, BLOCK);
      newline = read(channel, start - length, length).lastIndexOf('\n');
      start -= length - newline - 1;
    }
    if (JsonLines.START.startsWith(
        read(channel, start, (int) Math.min(size - start, JsonLines.START.length())))) {
      channel.truncate(start);
    } else {
      channel.write(ByteBuffer.wrap(new byte[] {'\n'}), size);
    }
  }

  private static String read(FileChannel channel, long position, int length) throws IOException {
    return new String(
        Channels.newInputStream(channel.position(position)).readNBytes(length), ISO_8859_1);
  }
}
