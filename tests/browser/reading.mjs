// Reading the page of the eventful debate: cards, filters, links, the keyboard and print.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { concernsShown, isOpen, toggle, withBrowser } from "./browser.mjs";

const [url] = process.argv.slice(2);
const EVERY_CONCERN = ["C1", "C2", "C6", "C3", "C5", "C4"];

async function stateSurvivesReload(page) {
  const cards = ["C1", "C2", "round-1", "round-2-2"];
  const states = () => Promise.all(cards.map((id) => isOpen(page, id)));
  assert.deepEqual(await states(), [true, false, true, false]);
  for (const id of cards) await toggle(page, id);
  await page.click("#only-major");
  await page.reload();
  assert.deepEqual(await states(), [false, true, false, true]);
  assert.deepEqual(await concernsShown(page), ["C2"]);
}

async function filtersCombine(page) {
  assert.deepEqual(await concernsShown(page), EVERY_CONCERN);
  await page.click("#only-open");
  assert.deepEqual(await concernsShown(page), ["C1", "C6"]);
  await page.click("#only-addressed");
  assert.deepEqual(await concernsShown(page), ["C1", "C2", "C6"]);
  await page.click("#only-minor");
  assert.deepEqual(await concernsShown(page), ["C6"]);
  assert.equal(await page.textContent("#count"), "Showing 1 of 6");
  await toggle(page, "round-1-1");
  await page.click('#round-1-1 .said a[href="#C1"]');
  assert.deepEqual(await concernsShown(page), EVERY_CONCERN, "a link lifts the filter that hides its concern");
}

async function backReturnsToTheReadersPlace(page) {
  await page.click("#unfold");
  const reference = page.locator('#round-2-2 a[href="#C1"]').first();
  await reference.scrollIntoViewIfNeeded();
  const place = await page.evaluate("scrollY");
  await reference.click();
  await page.waitForFunction((place) => scrollY < place - 500, place);
  await page.goBack();
  await page.waitForFunction((place) => Math.abs(scrollY - place) < 3, place);
}

async function anIdleTabWipesNothing(page) {
  const idle = await page.context().newPage();
  await idle.goto(url);
  await toggle(page, "C2");
  await page.click("#only-major");
  await idle.reload();
  await idle.close({ runBeforeUnload: true });
  await page.reload();
  assert.deepEqual([await isOpen(page, "C2"), await concernsShown(page)], [true, ["C2"]]);
  const stored = await page.evaluate(() => JSON.parse(Object.values(localStorage)[0]));
  assert.deepEqual([stored.cards, stored.only], [{ C2: true }, { major: true }], "only choices are saved");
}

async function keyboardReachesEverything(page) {
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 100; presses++) {
      await page.keyboard.press("Tab");
      if (await page.locator(`${selector}:focus`).count()) break;
    }
    assert.equal(await page.locator(`${selector}:focus`).evaluate((control) => getComputedStyle(control).outlineStyle), "solid");
  };
  await tabTo("#only-major");
  await page.keyboard.press("Space");
  assert.equal(await page.getAttribute("#only-major", "aria-pressed"), "true");
  for (const id of ["C2", "round-1-1"]) {
    await tabTo(`#${id} > summary`);
    await page.keyboard.press("Enter");
    assert.ok(await isOpen(page, id));
  }
  await tabTo("#unfold");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("details:not([open])").count(), 0);
}

async function printLeavesNothingOut(page) {
  await page.click("#only-blocker");
  await toggle(page, "round-1");
  await page.evaluate(() => addEventListener("beforeprint", () => (window.folded = document.querySelectorAll("details:not([open])").length)));
  assert.equal((await page.pdf()).subarray(0, 4).toString(), "%PDF");
  assert.equal(await page.evaluate("folded"), 0);
  assert.deepEqual([await isOpen(page, "round-1"), await concernsShown(page)], [false, ["C1"]], "printing changes nothing");
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  assert.deepEqual(await concernsShown(page), EVERY_CONCERN);
  assert.equal(await page.locator("nav").isVisible(), false);
  assert.equal(await page.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(255, 255, 255)");
}

async function linksLeadToFiles(page) {
  const read = async (selector) => readFileSync(new URL(await page.locator(selector).evaluate((link) => link.href)), "utf8");
  assert.match(await read("#C1 .evidence a"), /allkeys-lru/);
  assert.match(await read("#text-author-s-notes a"), /^# Thread: queue/);
  assert.match(await read("footer > p a"), /^# Debate: /);
}

await withBrowser(async (open) => {
  const checks = [
    stateSurvivesReload,
    filtersCombine,
    backReturnsToTheReadersPlace,
    anIdleTabWipesNothing,
    keyboardReachesEverything,
    printLeavesNothingOut,
    linksLeadToFiles,
  ];
  for (const check of checks) {
    await check(await open(url));
  }
  assert.ok(await isOpen(await open(`${url}#C4`), "C4"), "an address can name a concern");

  const plain = await open(url, { javaScriptEnabled: false });
  await toggle(plain, "C2");
  assert.deepEqual([await plain.isVisible("#C2 .history"), await plain.isVisible("#only-open")], [true, false]);
});
