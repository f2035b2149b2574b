package dev.sluice.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.core.problem.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.error.Mark;

/** A file's text, addressed in code points as the YAML parser's marks are. */
final class Source {
  private static final int MAX_BYTES = 1 << 20;

  private final String text;
  private final int[] codePoints;

  Source(String text) {
    this.text = text;
    this.codePoints = text.codePoints().toArray();
  }

  static Source read(Path file) {
    try (InputStream input = Files.newInputStream(file)) {
      byte[] bytes = input.readNBytes(MAX_BYTES + 1);
      if (bytes.length > MAX_BYTES) {
        throw new Refusal("The file is larger than 1 MiB.", "Split it into several pipelines.");
      }
      return new Source(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      throw new Refusal("The file is not UTF-8 text.", "Save it as UTF-8.");
    } catch (NoSuchFileException e) {
      throw new Refusal("There is no file " + file + ".", "Give the path of a pipeline file.");
    } catch (IOException e) {
      throw new Refusal(
          file + " cannot be read.", "Check that it is a file, and that you may read it.");
    }
  }

  String text() {
    return text;
  }

  /** The line, counted from 1, that holds a code point. */
  int lineAt(int index) {
    int line = 1;
    for (int i = 0; i < Math.min(index, codePoints.length); i++) {
      line += codePoints[i] == '\n' ? 1 : 0;
    }
    return line;
  }

  /** The first few characters from a mark, short of the line's end. */
  String after(Mark mark) {
    int start = Math.min(mark.getIndex(), codePoints.length);
    String rest = new String(codePoints, start, Math.min(80, codePoints.length - start));
    return rest.lines().findFirst().orElse("");
  }

  /** What stands on a mark's line before it. */
  String before(Mark mark) {
    int end = Math.min(mark.getIndex(), codePoints.length);
    int length = Math.min(end, Math.min(mark.getColumn(), 1000));
    return new String(codePoints, end - length, length);
  }
}
