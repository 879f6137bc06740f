// Back and reload show a page as it was left.
import { expect, follow, namesOn, pageOf, pageTest, shown, textOf } from "./browser.js";
import { MODULES } from "./support.js";

const topOf = async (element) => (await element.boundingBox())?.y;
const isAt = (element, top) => expect.poll(async () => Math.abs((await topOf(element)) - top)).toBeLessThan(3);

/** Clicks a link and goes back, and checks that the link is where it was. */
async function thereAndBack(link, arrive) {
  await link.evaluate((it) => it.scrollIntoView({ block: "center" }));
  const top = await topOf(link);
  await arrive();
  await link.page().evaluate(() => history.back());
  await isAt(link, top);
}

pageTest("a table keeps its filter and its order, and the findings stay unfolded", async (page, open) => {
  await open(MODULES);
  await page.click("#unproved > summary");
  await page.locator("#properties").getByRole("button", { name: "Missed" }).dblclick();
  await page.getByLabel("Filter properties").fill("core passed");
  await namesOn(page).toBe("adds1,adds3,adds5,adds7");
  const link = page.locator("#properties").getByRole("link", { name: "CartTest#adds3" });
  await thereAndBack(link, () => follow(link));
  await namesOn(page).toBe("adds1,adds3,adds5,adds7");
  await expect(page.getByLabel("Filter properties")).toHaveValue("core passed");
  await expect(page.locator("#unproved li").first()).toBeVisible();
});

pageTest("the way back from a source that opens above leads to the link that was followed", async (page, open) => {
  const toLine = (link, line) => async () => {
    await link.click();
    await expect(page.locator(`[data-line="${line}"]:focus`)).toBeInViewport();
  };
  await open(MODULES, pageOf(MODULES, "#adds7"));
  await page.locator(".node", { hasText: "add(int)" }).click();
  const fromGraph = page.locator(".panel").getByRole("link", { name: "Cart.java:1" });
  await thereAndBack(fromGraph, toLine(fromGraph, 1));

  await page.click("#source summary");
  await page.getByText("Cannot pass", { exact: false }).last().click();
  const fromExcluded = page.locator("#excluded").getByRole("link", { name: "380" });
  await thereAndBack(fromExcluded, toLine(fromExcluded, 380));

  // Playwright would scroll to the place of the sticky header before it clicks.
  const top = await topOf(fromExcluded);
  await Promise.all([page.waitForEvent("load"), page.locator(".brand").dispatchEvent("click")]);
  await page.evaluate(() => history.back());
  await isAt(fromExcluded, top);
  await textOf(page, ".node[aria-pressed=true] b").toBe("add(int)");
  await expect(shown(page, '[data-line="380"]')).toHaveCount(1);
});

pageTest("a link to the address at hand leads there again", async (page, open) => {
  await open(MODULES);
  for (const _ of [1, 2]) {
    await page.evaluate(() => scrollTo(0, 0));
    await page.getByRole("link", { name: "Terms" }).click();
    await expect(page.locator("#terms")).toBeInViewport();
  }
});
