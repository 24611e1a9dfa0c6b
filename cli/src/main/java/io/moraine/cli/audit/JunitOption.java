package io.moraine.cli.audit;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --junit} option, and the file that it asks for. */
public final class JunitOption {
  @Option(
      names = "--junit",
      paramLabel = "FILE",
      description = "Also write the checks' results as JUnit XML.")
  @Nullable Path file;

  /**
   * Empties the file, so that a bad path shows before anything is merged, and no old result stays.
   */
  public void prepare() {
    try {
      if (file != null) {
        Files.createDirectories(requireNonNullElse(file.toAbsolutePath().getParent(), file));
        Files.write(file, new byte[0]);
      }
    } catch (IOException e) {
      throw new Failure("STORAGE_FAILURE", "Cannot write %s: %s".formatted(file, e), null);
    }
  }

  /** Only warns on failure: a script that saw an error would take the merge for not done. */
  public void write(String branch, List<CheckResult> checks, Output output) {
    if (file == null) {
      return;
    }
    try (OutputStream out = Files.newOutputStream(file)) {
      XMLStreamWriter xml =
          XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", text("moraine " + branch));
      xml.writeAttribute("tests", String.valueOf(checks.size()));
      xml.writeAttribute(
          "failures",
          String.valueOf(checks.stream().filter(check -> check.status().blocks()).count()));
      xml.writeAttribute("errors", "0");
      xml.writeAttribute(
          "skipped",
          String.valueOf(
              checks.stream().filter(check -> check.status() == CheckStatus.SKIPPED).count()));
      for (CheckResult check : checks) {
        xml.writeCharacters("\n  ");
        write(check, xml);
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
      xml.writeCharacters("\n");
      xml.close();
    } catch (IOException | XMLStreamException e) {
      output.warning("Cannot write ", file, ": ", e);
    }
  }

  private static void write(CheckResult check, XMLStreamWriter xml) throws XMLStreamException {
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", text(requireNonNullElse(check.table(), check.kind())));
    xml.writeAttribute("name", text(check.name()));
    xml.writeAttribute("time", BigDecimal.valueOf(check.millis(), 3).toPlainString());
    if (check.status() != CheckStatus.PASSED) {
      xml.writeStartElement(check.status().blocks() ? "failure" : "skipped");
      xml.writeAttribute("message", text(Words.subject(check.message())));
      xml.writeCharacters(
          CheckView.details(check).stream()
              .map(JunitOption::text)
              .collect(Collectors.joining("\n")));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }

  /** XML has no way to spell control characters, half a pair, or two non-characters. */
  private static String text(Object part) {
    return Line.of(part).toString().replaceAll("[\\p{Cs}\\uFFFE\\uFFFF]", "\uFFFD");
  }
}
