// Drives the pages from file:// in headless Chromium. A console error, a dialog or a request to a network fails a test.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { MARKUP } from "./results.js";
import { AWKWARD, LARGE, SAMPLE, entry, filesIn } from "./support.js";

let browser;

before(async () => {
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = candidates.find(existsSync);
  assert.ok(executablePath, "these tests need chromium on PATH");
  browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0 });
});
after(() => browser?.close());

function pageTest(name, body, options = {}) {
  test(name, async () => {
    const page = await browser.newPage(options);
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push("dialog") && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith("file:") || faults.push(request.url()));
    await body(page, (report, file = "index.html") => page.goto(pathToFileURL(join(report, file)).href));
    await page.close();
    assert.deepEqual(faults, []);
  });
}

const pageOf = (report, text) => entry(report, text).detail.replace(/json$/, "html");
const texts = (page, selector) => page.locator(selector).filter({ visible: true }).allInnerTexts();
const names = async (page) => (await texts(page, "#properties tbody a")).map((name) => name.split("#")[1].slice(0, 5));

pageTest("a property's page charts its tries, and marks its rare lines", async (page, open) => {
  await open(SAMPLE, pageOf(SAMPLE, "#roundTrips"));
  const [curve, endings, parameter] = await texts(page, "#tries figure");
  assert.match(curve, /^Saturated after \d+ tr(y|ies); change the generator/i);
  assert.match(endings, /held\s+1,000\s+discarded\s+0/);
  assert.match(parameter, /size from 0 to \d+/);
  assert.ok((await page.locator("#tries .plot .line").boundingBox()).width > 200);

  await open(AWKWARD, pageOf(AWKWARD, "a.Aux"));
  assert.match(await page.locator("#tries .rare").innerText(), /1 of 5 tries; chance that another run misses it: 33%/);
  assert.ok((await texts(page, "#tries figcaption b")).at(-1).startsWith(MARKUP));
});

pageTest("the first screen leads from the top gap to its source line, and on to the file", async (page, open) => {
  await open(SAMPLE);
  const gap = page.locator(".blockers li").first();
  assert.match(
    await gap.innerText(),
    /3\s+lines\s+FramesTest#roundTrips stops at Frames.java:13: .*\s+if \(length < 128/,
  );
  assert.ok((await gap.boundingBox()).y < 500);

  await gap.getByRole("link", { name: "Frames.java:13" }).click();
  assert.match(await page.locator(".row.partial:focus").innerText(), /if \(length < 128\)[^]*1 of 2 branches · gap 1/);
  await page.keyboard.press("n");
  assert.match(await page.locator(".row.missed:focus").innerText(), /int high/);
  assert.deepEqual(await texts(page, "#gap-1 .path code"), ["FramesTest.roundTrips(byte[])", "Frames.encode(byte[])"]);

  await page.getByRole("link", { name: "This file for all properties" }).click();
  await page.locator("#L16 .who").click();
  assert.deepEqual(await texts(page, ".holders dd"), ["none", "FramesTest#roundTrips"]);
  await page.locator(".holders a").click();
  assert.equal(await page.locator(".row:focus").getAttribute("data-line"), "16");
});

pageTest("a link opens a line that was folded away", async (page, open) => {
  await open(SAMPLE, pageOf(SAMPLE, "#checksum"));
  await page.locator(".fold").first().waitFor();
  await page.goto(`${page.url()}#frames/Frames.java:13`);
  assert.match(await page.locator(".row:focus").innerText(), /length < 128/);
});

pageTest("tables sort and filter from the keyboard", async (page, open) => {
  await open(AWKWARD);
  assert.deepEqual(await names(page), ["</scr", "SLOW", "slow", "other", "empty", "idle"]);
  const heading = page.locator("#properties").getByRole("button", { name: "Reachable coverage" });
  await heading.press("Enter");
  assert.deepEqual((await names(page)).slice(0, 2), ["</scr", "other"]);
  await heading.press("Enter");
  assert.deepEqual((await names(page)).slice(0, 2), ["other", "</scr"]);

  await page.keyboard.press("/");
  await page.keyboard.type("b.t timed");
  assert.deepEqual(await names(page), ["slow"]);
  await page.keyboard.type("zz");
  assert.deepEqual(await texts(page, "#properties .more"), ["Nothing matches"]);
  assert.deepEqual(await texts(page, "#unreached tbody tr:first-child td"), ["Lost a", "2", "3", "unused(long)"]);
});

pageTest("a graph of thousands of methods starts folded, and can be searched and walked", async (page, open) => {
  await open(LARGE, pageOf(LARGE, "#p0"));
  const shown = () => page.locator(".node").count();
  const selected = () => page.locator(".node[aria-pressed=true] b").innerText();
  const atFirst = await shown();
  assert.ok(atFirst < 40 && (await page.locator(".node.missed").count()) > 5);

  await page.locator(".folded", { hasText: "nothing missed" }).first().click();
  assert.ok((await shown()) > atFirst);
  await page.getByLabel("Find a method").fill("m4321(");
  await page.keyboard.press("Enter");
  assert.equal(await selected(), "m4321()");
  await page.keyboard.press("ArrowLeft");
  assert.equal(await selected(), "m540()");
  await page.getByRole("button", { name: "Fold", exact: true }).click();
  assert.equal(await page.locator(".node", { hasText: "m4321" }).count(), 0);

  await page.getByRole("button", { name: "Zoom in" }).click();
  await page.locator(".panel").getByRole("link", { name: "C5.java:41" }).click();
  assert.match(await page.locator(".row.covered:focus").innerText(), /sourceOf540/);
});

pageTest(
  "users' text stays text, and no page is wider than a phone",
  async (page, open) => {
    for (const file of filesIn(AWKWARD, ".html").filter((name) => !name.startsWith("pit"))) {
      await open(AWKWARD, file);
      await page.evaluate(() => document.querySelectorAll("details").forEach((details) => (details.open = true)));
      await page.waitForFunction(() => !document.querySelector("#source .source:empty"));
      assert.equal(await page.locator("img").count(), 0, file);
      assert.ok((await page.locator(".crumb, h1").allInnerTexts()).join().includes(`${MARKUP}\\u001b`), file);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, file);
    }
    await open(AWKWARD);
    await page.locator(".blockers a").nth(1).click();
    assert.ok((await page.locator(".row:focus code").innerText()).includes(MARKUP));
    const notices = (await texts(page, ".notice")).join();
    assert.match(notices, /Counterexample[^]*fell back to rta[^]*1 line ran that the analysis did not predict/);
    assert.match(await page.locator('[data-line="6"] .note').innerText(), /^ruled out: limit is 0 at Odd.*:2$/);
  },
  { viewport: { width: 360, height: 700 } },
);

pageTest(
  "the theme follows the system until it is switched",
  async (page, open) => {
    const isDark = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)) < 99);
    await open(SAMPLE);
    assert.ok(await isDark());
    await page.getByLabel("Switch between light and dark").click();
    await page.reload();
    assert.ok(!(await isDark()));
  },
  { colorScheme: "dark" },
);

pageTest(
  "gaps and files read without scripts",
  async (page, open) => {
    await open(SAMPLE);
    await page.getByRole("link", { name: "Frames.java", exact: true }).click();
    assert.equal(await page.locator("#L16").getByRole("img").getAttribute("aria-label"), "missed");
    await page.getByRole("link", { name: "FramesTest#roundTrips" }).click();
    assert.match(await page.locator("#gap-1 .blocking").innerText(), /length < 128/);
  },
  { javaScriptEnabled: false },
);

pageTest("a missed line names the tests that cover it, or says that none does", async (page, open) => {
  await open(AWKWARD, pageOf(AWKWARD, "a.Aux"));
  assert.match(await page.innerText("#matrix"), /1 covered by a test and 2 covered by nothing/);
  assert.equal(await page.innerText('#source [data-line="3"] .note'), "covered by nothing");
  await page.click('#source [data-line="4"] .note a');
  await page.getByRole("button", { name: "missed by 2, covered by 2 tests" }).click();
  const tests = await texts(page, ".holders dd:last-child li");
  assert.ok(tests[0].startsWith(`Example#${MARKUP}`));
  assert.equal(tests[1], "Example#plain");
});

pageTest(
  "an unchecked method leads from the overview to its verdict, its line and its property",
  async (page, open) => {
    await open(AWKWARD);
    const overview = await page.innerText("#unchecked");
    assert.match(overview, /3 methods: 1 pseudo-tested, 0 partially tested, 1 tested, 1 not covered/);
    assert.ok(overview.includes(`other still passes when run${MARKUP}`));

    await page.getByRole("link", { name: "All findings and verdicts" }).click();
    assert.match((await texts(page, ".notice")).join(), /is left out, because <\/script>/);
    assert.deepEqual(await texts(page, "#methods tbody td:nth-child(2)"), ["pseudo-tested", "tested", "not covered"]);
    await page.getByLabel("Filter methods").fill("help");
    assert.deepEqual(await texts(page, "#methods tbody a"), ["Lost.help()"]);

    await page.click("#findings .evidence a");
    assert.match(page.url(), /#L2$/);
    await page.click(".unchecked a");
    assert.match(await page.innerText("#unchecked .findings"), /pseudo-tested by all properties together/);
  },
);

pageTest("a gap shows its witness, and a failure that the search found heads the page", async (page, open) => {
  await open(AWKWARD);
  await page.locator(".notice", { hasText: "The search made" }).getByRole("link").click();
  assert.match(await page.innerText("#gap-1 h3"), /, with n from 0 to 99/);
  assert.match(await page.innerText("#gap-1 .witness"), /gets past it and covers 2 more lines\.[^]*Wider: <\/script>/);
  assert.ok((await page.innerText("#gap-1 .example")).startsWith(`@Example\nvoid ${MARKUP}`));
  assert.match(await page.innerText(".found"), /made this property fail[^]*outside the declared constraints/);
});
