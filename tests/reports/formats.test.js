// Gives each format to a reader that we did not write, and checks what that reader finds in it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import Ajv04 from "ajv-draft-04";
import addFormats from "ajv-formats";
import Ajv2020 from "ajv/dist/2020.js";
import { marked } from "marked";
import { MARKUP, ODD_FILE } from "./results.js";
import { AWKWARD, LARGE, MATRIX_PROJECT, ROOT, SAMPLE, SAMPLE_PROJECT, WIDE, WORK } from "./support.js";
import { entry, filesIn, json, read, render, run } from "./support.js";

const xpath = (file, path) => run("xmllint", ["--nonet", "--xpath", `string(${path})`, file]).trimEnd();

function validator(ajv, schema) {
  const validate = ajv.compile(schema);
  return (data) => assert.ok(validate(data), ajv.errorsText(validate.errors));
}

/** The published schemas allow new keys. Here they do not, so that none goes without a description. */
function closed(schema) {
  for (const part of Object.values(schema)) if (part && typeof part === "object") closed(part);
  if (schema.type === "object") schema.additionalProperties ??= false;
  return schema;
}

const schema = (name) =>
  validator(new Ajv2020({ allowUnionTypes: true }), closed(json(ROOT, `docs/schema/${name}.schema.json`)));

test("mutation.json and matrix.json follow their schemas", () => {
  const mutation = json(AWKWARD, "mutation.json");
  schema("mutation")(mutation);
  assert.deepEqual(
    mutation.methods.map(({ verdict }) => verdict),
    ["tested", "not-covered", "pseudo-tested"],
  );
  const matrix = json(MATRIX_PROJECT, "target/propcov/matrix.json");
  schema("matrix")(matrix);
  assert.equal(matrix.tests.length, 2);
});

test("explore.json follows its schema, also as a release wrote it", () => {
  const explore = schema("explore");
  assert.ok(json(AWKWARD, "explore.json").properties.some(({ witnesses }) => witnesses.length > 0));
  for (const report of [AWKWARD, ...["findings", "packed"].map((name) => join(ROOT, `tests/released/0.1.0-${name}`))])
    explore(json(report, "explore.json"));
});

test("report.json and the detail files follow their schemas", () => {
  const [index, detail] = ["report", "detail"].map(schema);
  for (const report of [SAMPLE, AWKWARD]) {
    index(json(report, "report.json"));
    for (const property of json(report, "report.json").properties) detail(json(report, property.detail));
  }
});

test("a detail file explains each gap, missed method and exclusion", () => {
  const [gap] = json(SAMPLE, entry(SAMPLE, "#roundTrips").detail).gaps;
  assert.deepEqual(gap.behind, { "frames/Frames.java": [16, 17, 18] });
  assert.match(gap.source, /^if \(length < 128\)/);
  assert.deepEqual(
    gap.path.map(({ method }) => method),
    ["frames.FramesTest#roundTrips([B)Z", "frames.Frames#encode([B)[B"],
  );

  const { files, missedMethods } = json(AWKWARD, entry(AWKWARD, "a.Aux").detail);
  assert.deepEqual(files[ODD_FILE].partial, [2]);
  assert.deepEqual(files[ODD_FILE].excluded, { ignored: [5], constant: [6], throw: [7], setup: [8], init: [9] });
  assert.deepEqual(files[ODD_FILE].reasons[6], { reason: "limit is 0", decidedAt: { file: ODD_FILE, line: 2 } });
  assert.deepEqual(
    missedMethods.map(({ method, path }) => [method, path.length]),
    [["a.Lost#help()V", 3]],
  );
});

test("JaCoCo's DTD accepts the XML, which holds the reachable lines only", () => {
  for (const report of [SAMPLE, AWKWARD]) {
    const files = filesIn(report, ".xml").filter((name) => name.startsWith("jacoco"));
    assert.equal(files.length, json(report, "report.json").properties.length + 1);
    run("xmllint", ["--nonet", "--noout", "--valid", "--path", join(WORK, "org/jacoco/report/xml"), ...files], {
      cwd: report,
    });
    const count = (kind) => Number(xpath(join(report, "jacoco.xml"), `/report/counter[@type="LINE"]/@${kind}`));
    assert.deepEqual({ covered: count("covered"), missed: count("missed") }, json(report, "report.json").lines);
  }
  const merged = join(AWKWARD, "jacoco.xml");
  assert.equal(xpath(merged, "count(//line)"), "4");
  assert.equal(xpath(merged, "concat(//line[@nr=2]/@cb, '/', //line[@nr=2]/@mb)"), "2/0", "one outcome from each");
  assert.ok(xpath(merged, "/report/@name").startsWith(MARKUP));
});

test("genhtml reads the LCOV file and finds the sources", () => {
  const options = ["--branch-coverage", "--output-directory", join(WORK, "genhtml"), join(SAMPLE, "lcov.info")];
  const output = run("genhtml", options, { cwd: SAMPLE_PROJECT });
  for (const noun of ["lines", "branches"]) {
    const { covered, missed } = json(SAMPLE, "report.json")[noun];
    assert.ok(output.includes(`(${covered} of ${covered + missed} ${noun})`), output);
  }
  assert.match(read(AWKWARD, "lcov.info"), /^((TN|SF|FN[A-Z]*|BR[A-Z]+|DA|L[FH]):.*\n|end_of_record\n)+$/);
});

test("the SARIF schema accepts a result for each finding, with its call path and its property", () => {
  const ajv = addFormats(new Ajv04({ strict: false, unicodeRegExp: false }));
  const schema = "tests/reports/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
  const check = validator(ajv, json(ROOT, schema));
  const [sample, awkward] = [SAMPLE, AWKWARD].map((report) => json(report, "propcov.sarif"));
  [sample, awkward].forEach(check);

  const place = ({ physicalLocation: at }) => `${at.artifactLocation.uri}:${at.region.startLine}`;
  const { results } = sample.runs[0];
  assert.deepEqual(
    results.map(({ ruleId }) => ruleId),
    ["fails-outside", "untaken-branch", "untaken-branch"],
  );
  assert.deepEqual(
    results[1].codeFlows[0].threadFlows[0].locations.map(({ location }) => place(location)),
    ["src/test/java/frames/FramesTest.java:12", "src/main/java/frames/Frames.java:13"],
  );
  assert.deepEqual(results[1].relatedLocations.map(place), ["src/test/java/frames/FramesTest.java:11"]);
  const [failure, , gap] = awkward.runs[0].results;
  assert.deepEqual([failure.ruleId, failure.level], ["counterexample", "error"]);
  assert.equal(decodeURIComponent(place(gap.locations[0])), `src/${ODD_FILE}:2`);
});

test("dot draws every graph, with names as text", () => {
  const drawn = (report, file) => run("dot", ["-Tsvg", join(report, file)]);
  assert.equal(filesIn(SAMPLE, ".dot").length, 6);
  for (const report of [SAMPLE, AWKWARD]) filesIn(report, ".dot").forEach((file) => drawn(report, file));

  const heuristic = filesIn(AWKWARD, "heuristic.dot").find((file) => file.includes("Aux"));
  const { objects, edges } = JSON.parse(run("dot", ["-Tjson", join(AWKWARD, heuristic)]));
  const texts = objects[1]._ldraw_.flatMap(({ text }) => text ?? []);
  assert.ok(texts[0].includes(MARKUP), texts[0]);
  assert.equal(texts.at(-1), "scoreMethod=0.50 scoreLOC=2.50 scoreOverall=3.00");
  assert.equal(edges.filter(({ color }) => color).length, 2);
});

test("the CSV files have the original's columns, and no formula", () => {
  const rows = read(AWKWARD, "summary.csv").split("\n");
  assert.equal(rows[0], "Test,Score,TotalLinesCovered,TotalLines,CoveredPercentage");
  assert.equal(rows[1], "'=cmd|x#other()V,0.00,2,3,66.67");
  assert.match(rows[2], /^"a\.Aux#.*",0\.25,1,4,25\.00$/);
  assert.equal(rows[4], "b.T#empty()V,0.00,0,0,");
  const detail = read(
    AWKWARD,
    filesIn(AWKWARD, ".csv").find((file) => file.includes("Aux")),
  ).split("\n");
  assert.equal(detail[0], "Method,Color,Type,Score,LinesMissed,LinesCovered,TotalLines,CoveredPercentage");
  assert.equal(detail[3], "a.Lost#help()V,#f6b8b3,COVERAGE_NONE,1.00,1,0,1,0.00");
});

test("the Markdown renders with no markup from the user", () => {
  assert.match(
    marked(read(SAMPLE, "summary.md")),
    /<strong>confirmed<\/strong> at <code>Frames.java:13<[^]*misses 3 lines/,
  );
  const html = marked(read(AWKWARD, "summary.md"));
  assert.match(html, /No property checks 1 method:<\/strong> <code>Odd.run[^]*Findings/);
  assert.doesNotMatch(html, /<(img|a|\/script|!--)/);
  assert.match(html, /<td>failed<\/td>\s*<td[^>]*>25%/, "a bar in a name does not split its cell");
});

test("the JUnit XML tells failures, errors and skips apart", () => {
  const file = join(AWKWARD, "junit.xml");
  assert.equal(xpath(file, "concat(/*/@tests, /*/@failures, /*/@errors, /*/@skipped)"), "6121");
  assert.ok(xpath(file, "//failure").startsWith(`counterexample: (${MARKUP}\\u001b`));
});

test("file names are safe everywhere, and equal results give equal bytes", () => {
  const names = filesIn(AWKWARD);
  assert.equal(new Set(names.map((name) => name.toLowerCase())).size, names.length);
  for (const name of names) assert.match(name, /^(?!.*\/aux\.)[\w./-]{1,120}$/i);

  const again = join(WORK, "again");
  render("awkward.json", again);
  assert.deepEqual(filesIn(again), names);
  for (const name of names) assert.equal(read(again, name), read(AWKWARD, name), name);
});

test("a source is stored once, however many properties reach it, and many share a file", () => {
  const unpacked = (text) =>
    text.replace(/H4sI[\w+/=]+/g, (packed) => gunzipSync(Buffer.from(packed, "base64")).toString());
  const pages = filesIn(LARGE).filter((name) => !name.endsWith(".json"));
  assert.equal(pages.filter((name) => unpacked(read(LARGE, name)).includes("sourceOf4321")).length, 1);
  assert.ok(filesIn(join(WIDE, "files")).length < 20);
});

test("tyche.jsonl has an observation for each try, with the keys that Tyche requires", () => {
  const lines = read(SAMPLE, "tyche.jsonl").trimEnd().split("\n").map(JSON.parse);
  const cases = lines.filter(({ type, property }) => type === "test_case" && property.endsWith("#roundTrips"));
  const property = entry(SAMPLE, "#roundTrips");
  assert.equal(cases.length, property.tries);
  assert.equal(
    Object.keys(cases[0]).sort().join(" "),
    "arguments coverage features how_generated metadata property representation run_start status status_reason timing type",
  );
  const { path, hits } = json(SAMPLE, property.detail).files["frames/Frames.java"];
  for (const [line, tries] of Object.entries(hits)) {
    assert.equal(cases.filter(({ coverage }) => coverage[path].includes(Number(line))).length, tries);
  }
});
