package dev.propcov.e2e;

import static dev.propcov.e2e.CommandLine.lastExecution;
import static dev.propcov.e2e.CommandLine.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The output tree of the original PropCov, as its users' scripts read it. */
class OutputTreeTest {
  private static final String HOLDS = "shelves.ShelfTest.holdsItsBooks(Ljava.util.List;)Z";
  private static final String FAILS = "shelves.ShelfTest.fails(I)Z";
  private static final String LENGTH = "shelves.Shelf.length(Lshelves/Shelf$Gap;)I";
  private static final String OPAL = "-DPropCov.AnalysisFramework.Opal.";

  @TempDir Path temporary;

  @Test
  void hasTheOriginalsShapesAndFollowsItsAnalysisSettings() throws Exception {
    Project project = Project.copy("shelves", temporary);
    project.write(
        "shelves.yaml",
        "source: {extensionClass: Local, properties: {Directory: .}}\n"
            + "buildSystem: {extensionClass: Maven, env: {OverrideNumOfTrials: -1}}\n"
            + "testFramework: {extensionClass: JQwik}\n"
            + "properties: [{name: holds, entryPoint: holds}, {name: fails, entryPoint: fails}]\n");
    run(
            project,
            1,
            "-DPropCov.Workflow=test",
            "-DPropCov.BuildSVG=true",
            "-DPropCov.MainJar=./src",
            "runconfig",
            "shelves.yaml")
        .says("src holds none of the module's main classes");
    Path first = lastExecution(project, "shelves");
    checkTables(first);
    checkJson(first.resolve("REPORTS"));
    checkTestFolders(project, first.resolve("TESTS"));

    run(
            project,
            0,
            "-DPropCov.Workflow=BuildCallGraph,ApplyCoverage,Analysis",
            OPAL + "AnalysisType=CHA",
            OPAL + "AnalysisFlags=CFA,NO_LAMBDA",
            "runconfig",
            "shelves.yaml")
        .says("using RunPropertyCoverage of " + first.getFileName());
    Path second = lastExecution(project, "shelves");
    String detail = "REPORTS/detail-" + HOLDS + ".csv";
    List<String> rows = Files.readAllLines(second.resolve(detail));
    for (String row :
        asList(
            "shelves.Shelf$Books.hasNext()Z,green4,COVERAGE4,0.00,0,1,1,100.00%",
            "shelves.Shelf$Loose.after(I)I,lightpink,COVERAGE0,1.00,1,0,1,0.00%",
            "shelves.Shelf.<init>([I)V,green4,COVERAGE4,0.50,1,4,5,80.00%",
            "shelves.Shelf.complaint(I)Ljava/lang/String;,lightpink,COVERAGE0,1.00,1,0,1,0.00%")) {
      assertTrue(rows.contains(row), () -> row + " is not in " + rows);
    }
    assertFalse(names(second.resolve("REPORTS")).contains("Optimization"));

    project.edit("shelves.yaml", "entryPoint: fails", "entryPoint: falls");
    run(project, 2, "-DPropCov.Workflow=Analysis", "runconfig", "shelves.yaml")
        .says("shelves.yaml:4: `falls` is no property", "did you mean " + FAILS);
    Path third = lastExecution(project, "shelves");
    assertEquals(rows, Files.readAllLines(third.resolve(detail)));
    assertEquals(names(second.resolve("TESTS/" + HOLDS)), names(third.resolve("TESTS/" + HOLDS)));
    assertEquals(asList(-1, 1000, 1000), trials(third.resolve("REPORTS"), "holds"));
    assertEquals(asList(-1, -1, -1), trials(third.resolve("REPORTS"), "fails"));
  }

  private static void checkTables(Path execution) throws IOException {
    assertEquals(
        asList(
            "Test,Score,TotalLinesCovered,TotalLines,CoveredPercentage",
            FAILS + ",0.00,0,0,",
            HOLDS + ",0.25,12,15,80.00%"),
        Files.readAllLines(execution.resolve("REPORTS/summary-shelves.csv")));
    assertEquals(
        asList(
            "Method,Color,Type,Score,LinesMissed,LinesCovered,TotalLines,CoveredPercentage",
            "shelves.Shelf$Tight.<init>()V,green4,COVERAGE4,0.00,0,1,1,100.00%",
            "shelves.Shelf$Tight.after(I)I,green4,COVERAGE4,0.00,0,1,1,100.00%",
            "shelves.Shelf.<init>([I)V,green4,COVERAGE4,0.00,0,4,4,100.00%",
            LENGTH + ",green4,COVERAGE4,0.50,1,6,7,85.71%",
            "shelves.Shelf.saved(I)I,lightpink,COVERAGE0,1.00,2,0,2,0.00%",
            "shelves.ShelfTest.holdsItsBooks(Ljava/util/List;)Z,lightgoldenrod,ENTRYPOINT,0.25,0,0,0,"),
        Files.readAllLines(execution.resolve("REPORTS/detail-" + HOLDS + ".csv")));
    assertTrue(
        Files.readAllLines(execution.resolve("TESTS/" + HOLDS + "/missingNodesPropCov.csv"))
            .contains("shelves.Shelf.<clinit>()V"));
  }

  private static void checkJson(Path reports) throws Exception {
    assertEquals(
        asList("shelves.Shelf.<init>([I)V -> shelves.Shelf.complaint(I)Ljava/lang/String;"),
        json(reports.resolve("ThrowOptimization-" + HOLDS + ".json")).getArray("Nodes/Edges"));
    assertEquals(
        asList(
            "shelves.Shelf$Books.hasNext()Z",
            "shelves.Shelf$Books.next()Ljava/lang/Integer;",
            "shelves.Shelf.iterator()Ljava/util/Iterator;"),
        json(reports.resolve("IteratorOptimization-" + HOLDS + ".json")).getArray("Nodes/Edges"));

    JsonObject details = json(reports.resolve("coverage_details.json")).getObject(HOLDS);
    JsonObject length = details.getObject("PropCov").getObject("details").getObject(LENGTH);
    assertEquals(asList(26), length.getObject("mapOfLinesMissed").getArray("shelves/Shelf.java"));
    assertEquals(
        asList(3, 1), asList(length.getInt("branchesCovered"), length.getInt("branchesMissed")));

    assertEquals(asList(-1, 1000, 1000), trials(reports, "holds"));
    assertEquals(asList(-1, 20, 1), trials(reports, "fails"));
    JsonObject metadata = json(reports.resolve("metadata.json"));
    JsonObject fails = metadata.getObject("propertyTest").getObject("fails");
    assertTrue(metadata.getBoolean("hasError") && fails.getString("errorMsg").contains("too wide"));
    assertEquals(15, metadata.getObject("coverage").getObject("PropCov").getInt("linesTotal"));
  }

  private static void checkTestFolders(Project project, Path tests) throws Exception {
    Path holds = tests.resolve(HOLDS);
    assertEquals(
        "TEST-shelves.ShelfTest.xml body.exec callgraph.dot callgraph.json callgraph.svg"
            + " coverage.dot coverage.json coverage.svg heuristic.dot heuristic.svg"
            + " heuristicNodeData.json jacoco jacoco.exec missingNodesPropCov.csv run.json"
            + " shelves.ShelfTest.txt",
        names(holds));
    assertEquals(
        "index.html jacoco-resources jacoco-sessions.html jacoco.csv jacoco.xml shelves",
        names(holds.resolve("jacoco")));
    assertTrue(Files.exists(holds.resolve("jacoco/shelves/Shelf.java.html")));
    assertEquals("6", xpath(project, holds.resolve("heuristic.svg"), "count(//*[@class='node'])"));

    JsonObject details = json(tests.resolveSibling("REPORTS/coverage_details.json"));
    JsonObject plain = details.getObject(HOLDS).getObject("Coverage");
    String lines = "/report/counter[@type='LINE']";
    assertEquals(
        plain.getInt("linesCovered") + "/" + plain.getInt("linesMissed"),
        xpath(
            project,
            holds.resolve("jacoco/jacoco.xml"),
            "concat(" + lines + "/@covered, '/', " + lines + "/@missed)"));
    String failure =
        xpath(
            project,
            tests.resolve(FAILS + "/TEST-shelves.ShelfTest.xml"),
            "/testsuite[@failures=1]/testcase[@name='fails']/failure/@message");
    assertTrue(failure.contains("<too wide> \\u0000 & more"), failure);
  }

  private static List<Integer> trials(Path reports, String name) throws Exception {
    JsonObject test =
        json(reports.resolve("metadata.json")).getObject("propertyTest").getObject(name);
    return Stream.of("overrideTrials", "trialsExpected", "trialsRan")
        .map(test::getInt)
        .collect(toList());
  }

  private static String xpath(Project project, Path file, String path) throws Exception {
    String[] command = {"xmllint", "--nonet", "--xpath", "string(" + path + ")", file.toString()};
    return project.start(command).succeeds().output().trim();
  }

  private static String names(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> file.getFileName().toString()).sorted().collect(joining(" "));
    }
  }

  private static JsonObject json(Path file) throws Exception {
    return JsonParser.object().from(new String(Files.readAllBytes(file), UTF_8));
  }
}
