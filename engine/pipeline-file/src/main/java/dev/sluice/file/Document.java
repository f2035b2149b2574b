package dev.sluice.file;

import dev.sluice.core.problem.Problem;
import dev.sluice.core.problem.Refusal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns text into YAML nodes, within limits. No object is constructed, so scalars stay text. */
final class Document {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_ALIASES = 200;

  private Document() {}

  static Node compose(Source source) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setMaxAliasesForCollections(MAX_ALIASES);
    try {
      checkLimits(parser(source, options));
      Node root = new Composer(parser(source, options), new Resolver(), options).getSingleNode();
      if (root == null) {
        throw new Refusal("The file is empty.", "Give it name, source, target and tables.");
      }
      return root;
    } catch (MarkedYAMLException e) {
      throw new Refusal(SyntaxAdvice.on(e, source));
    } catch (ReaderException e) {
      throw refusal(
          source.lineAt(e.getPosition()),
          "The file holds a control character.",
          "Remove it, and save the file as UTF-8.");
    } catch (YAMLException e) {
      throw new Refusal("The file is not valid YAML.", "Check its anchors and merge keys.");
    }
  }

  private static Parser parser(Source source, LoaderOptions options) {
    return new ParserImpl(new StreamReader(source.text()), options);
  }

  private static void checkLimits(Parser parser) {
    List<@Nullable String> openAnchors = new ArrayList<>();
    int aliases = 0;
    int documents = 0;
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      Event event = parser.getEvent();
      int line = event.getStartMark().getLine() + 1;
      if (event instanceof CollectionStartEvent start) {
        openAnchors.add(start.getAnchor());
        if (openAnchors.size() > MAX_DEPTH) {
          throw refusal(
              line, "The file is nested more than " + MAX_DEPTH + " deep.", "Check its brackets.");
        }
      } else if (event instanceof CollectionEndEvent) {
        openAnchors.remove(openAnchors.size() - 1);
      } else if (event instanceof AliasEvent alias) {
        if (openAnchors.contains(alias.getAnchor())) {
          throw refusal(line, "An alias stands inside the part that it names.", "Remove it.");
        }
        if (++aliases > MAX_ALIASES) {
          throw refusal(
              line, "The file has more than " + MAX_ALIASES + " aliases.", "Write some out.");
        }
      } else if (event instanceof DocumentStartEvent && ++documents > 1) {
        throw refusal(line, "A second YAML document starts here.", "Keep one pipeline in a file.");
      }
    }
  }

  private static Refusal refusal(int line, String cause, String remedy) {
    return new Refusal(new Problem(line, cause, remedy));
  }
}
