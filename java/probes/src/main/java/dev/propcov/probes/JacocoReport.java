package dev.propcov.probes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.tools.ExecFileLoader;
import org.jacoco.report.DirectorySourceFileLocator;
import org.jacoco.report.FileMultiReportOutput;
import org.jacoco.report.IReportVisitor;
import org.jacoco.report.MultiReportVisitor;
import org.jacoco.report.MultiSourceFileLocator;
import org.jacoco.report.csv.CSVFormatter;
import org.jacoco.report.html.HTMLFormatter;
import org.jacoco.report.xml.XMLFormatter;

/** Has JaCoCo write its own HTML, XML and CSV report, laid out as its Maven plugin does. */
public final class JacocoReport {
  private static final int TAB_WIDTH = 4;

  private JacocoReport() {}

  /**
   * Reports on the classes that a class loader would find in these folders and jars.
   *
   * @param sources each folder of sources, with its encoding
   */
  public static void write(
      String name, Path exec, List<Path> foldersAndJars, Map<Path, String> sources, Path to)
      throws IOException {
    ExecFileLoader data = new ExecFileLoader();
    data.load(exec.toFile());
    CoverageBuilder coverage = new CoverageBuilder();
    Analyzer analyzer = new Analyzer(data.getExecutionDataStore(), coverage);
    Set<String> seen = new HashSet<>();
    for (Path location : foldersAndJars) {
      if (Files.exists(location)) {
        for (Map.Entry<String, byte[]> file : ProbeMaps.classesIn(location, seen).entrySet()) {
          analyzer.analyzeClass(file.getValue(), file.getKey() + " in " + location);
        }
      }
    }
    MultiSourceFileLocator locator = new MultiSourceFileLocator(TAB_WIDTH);
    sources.forEach(
        (folder, encoding) ->
            locator.add(new DirectorySourceFileLocator(folder.toFile(), encoding, TAB_WIDTH)));

    FileMultiReportOutput folder = new FileMultiReportOutput(to.toFile());
    IReportVisitor report =
        new MultiReportVisitor(
            Arrays.asList(
                new HTMLFormatter().createVisitor(folder),
                new XMLFormatter().createVisitor(folder.createFile("jacoco.xml")),
                new CSVFormatter().createVisitor(folder.createFile("jacoco.csv"))));
    // PropCov's records of what threw are no classes.
    Collection<ExecutionData> classes = data.getExecutionDataStore().getContents();
    classes.removeIf(record -> record.getName().endsWith(".threw"));
    report.visitInfo(data.getSessionInfoStore().getInfos(), classes);
    report.visitBundle(coverage.getBundle(name), locator);
    report.visitEnd();
  }
}
