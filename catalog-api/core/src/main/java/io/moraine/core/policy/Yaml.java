package io.moraine.core.policy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Nearest;
import io.moraine.format.value.BadValue;
import io.moraine.versionstore.encoding.Encoder;
import java.io.StringReader;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.ReaderException;

/**
 * A node of a YAML file that knows its line. No object is ever constructed from it, and a scalar
 * stays the text that was typed, so that {@code NO} is not false and {@code 010} not 8.
 *
 * @param label what messages call it
 */
record Yaml(Node node, String label) {
  private static final int MAX_DEPTH = 20;
  private static final int MAX_ALIASES = 1000;

  /** Empty for a file without content. */
  static Optional<Yaml> parse(String text) {
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(MAX_ALIASES);
    try {
      return Optional.ofNullable(
              new org.yaml.snakeyaml.Yaml(options).compose(new StringReader(text)))
          .map(root -> new Yaml(root, "the policy"));
    } catch (MarkedYAMLException e) {
      String problem =
          e.getContextMark() == null
              ? e.getProblem()
              : "%s (%s, from line %d)"
                  .formatted(e.getProblem(), e.getContext(), e.getContextMark().getLine() + 1);
      throw invalid(e.getProblemMark().getLine() + 1L, "this is not valid YAML: " + problem)
          .withHint(
              "Indent with spaces. Put a text in quotes if it starts with * or holds a colon and a"
                  + " space.");
    } catch (ReaderException e) {
      long line =
          1
              + text.codePoints()
                  .takeWhile(c -> c != e.getCodePoint())
                  .filter(c -> c == '\n')
                  .count();
      throw invalid(line, "YAML does not allow the character U+%04X".formatted(e.getCodePoint()));
    } catch (YAMLException e) {
      throw new CatalogException(
          ErrorCode.INVALID_POLICY, "The policy is not valid YAML: " + e.getMessage());
    }
  }

  CatalogException invalid(String problem) {
    return invalid(node.getStartMark().getLine() + 1L, problem);
  }

  /** The entries of a mapping whose keys are the user's own. */
  Map<Yaml, Yaml> entries() {
    if (!(node instanceof MappingNode mapping)) {
      throw mustBe("keys with values");
    }
    Map<Yaml, Yaml> entries = new LinkedHashMap<>();
    Set<String> seen = new HashSet<>();
    for (NodeTuple entry : mapping.getValue()) {
      Yaml key = new Yaml(entry.getKeyNode(), "a key");
      if (!seen.add(key.text())) {
        throw key.invalid("'%s' is given twice".formatted(key.text()));
      }
      entries.put(key, new Yaml(entry.getValueNode(), key.text()));
    }
    return entries;
  }

  /** A mapping that may have only these keys. */
  Fields fields(List<String> known) {
    Map<String, Yaml> values = new LinkedHashMap<>();
    entries()
        .forEach(
            (key, value) -> {
              if (!known.contains(key.text())) {
                throw key.invalid("unknown key '%s' in %s".formatted(key.text(), label))
                    .withHint(
                        Nearest.hint(
                            key.text(),
                            known.stream(),
                            "Known are: " + String.join(", ", known) + "."));
              }
              values.put(key.text(), value);
            });
    return new Fields(this, values);
  }

  List<Yaml> items(String itemLabel) {
    if (!(node instanceof SequenceNode sequence)) {
      throw mustBe("a list");
    }
    return sequence.getValue().stream().map(item -> new Yaml(item, itemLabel)).toList();
  }

  /** A list of at least one text, or a single one. */
  List<String> texts() {
    List<Yaml> items = node instanceof ScalarNode ? List.of(this) : items("each item of " + label);
    if (items.isEmpty()) {
      throw invalid(label + " is an empty list");
    }
    return items.stream().map(Yaml::text).toList();
  }

  String text() {
    if (!(node instanceof ScalarNode scalar) || node.getTag().equals(Tag.NULL)) {
      throw mustBe("a single value");
    } else if (!node.getTag().startsWith(Tag.PREFIX) || node.getTag().equals(Tag.BINARY)) {
      throw invalid(
          "%s has the tag %s. Put it in quotes if it is text".formatted(label, node.getTag()));
    }
    return scalar.getValue();
  }

  /** Text that matches a pattern, which the description names. */
  String text(String pattern, String description) {
    if (!(node instanceof ScalarNode)
        || node.getTag().equals(Tag.NULL)
        || !text().matches(pattern)) {
      throw mustBe(description);
    }
    return text();
  }

  /** Its content, without layout, comments or the order of keys. It must have been validated. */
  Encoder canonical(Encoder out) {
    if (node instanceof MappingNode) {
      Map<String, Yaml> sorted = new TreeMap<>();
      entries().forEach((key, value) -> sorted.put(key.text(), value));
      return out.text("{")
          .list(
              sorted.entrySet(),
              (inner, entry) -> entry.getValue().canonical(inner.text(entry.getKey())));
    }
    return out.text("[").list(texts(), Encoder::text);
  }

  Duration duration() {
    return Durations.read(text("(?s).*", Durations.EXAMPLES))
        .orElseThrow(() -> mustBe(Durations.EXAMPLES));
  }

  Duration positiveDuration() {
    if (duration().isZero()) {
      throw mustBe("longer than zero");
    }
    return duration();
  }

  boolean truth() {
    return Boolean.parseBoolean(text("(?i)true|false", "true or false"));
  }

  private CatalogException mustBe(String expected) {
    String found =
        node instanceof ScalarNode scalar
            ? node.getTag().equals(Tag.NULL) ? "nothing" : BadValue.shown(scalar.getValue())
            : node instanceof SequenceNode ? "a list" : "keys with values";
    return invalid("%s must be %s, not %s".formatted(label, expected, found));
  }

  private static CatalogException invalid(long line, String problem) {
    return new CatalogException(
        ErrorCode.INVALID_POLICY, "Line %d of the policy: %s".formatted(line, problem));
  }

  record Fields(Yaml owner, Map<String, Yaml> values) {
    Optional<Yaml> find(String key) {
      return Optional.ofNullable(values.get(key));
    }

    Yaml require(String key) {
      return find(key)
          .orElseThrow(() -> owner.invalid("%s needs '%s'".formatted(owner.label, key)));
    }

    <T> @Nullable T orNull(String key, Function<Yaml, T> reader) {
      return find(key).map(reader).orElse(null);
    }
  }
}
