// What a reader sees without scrolling, on the pages of a pressure test, a verified debate and a versus.
import assert from "node:assert/strict";
import { isOpen, withBrowser } from "./browser.mjs";

const [eventful, verified, versus] = process.argv.slice(2);

await withBrowser(async (open) => {
  const page = await open(eventful);
  // A third major concern was accepted and a fourth merged. Neither counts, above or in the filter.
  assert.match(await page.innerText(".result"), /1 blocker and 1 major concern/);
  assert.deepEqual(await page.locator("[data-field=severity]").allInnerTexts(), ["Blocker 1", "Major 1", "Minor 1"]);
  assert.equal(await isOpen(page, "C2"), false);
  assert.match(await page.innerText("#C2 > summary"), /Fix: Key each mail by its order id/);

  const built = await open(verified);
  assert.equal(await built.innerText("h1"), "Queue on its own server");
  assert.match(await built.innerText("#outcome"), /1 broken commitment.*C1 is broken\s+The queue is in the cache.*debate verify/s);
  assert.match(await built.innerText("#C1 > summary"), /Code: broken/);
  assert.match(await built.innerText("#C2 > summary"), /Code: kept/);
  assert.match(await built.innerText("#implementation"), /Broken.*cache\.conf:\d+.*Kept.*Departure/s);
  assert.match(await built.innerText("#proposal"), /Scripted summary.*As it now is\s+The revised summary/s);

  const sides = await open(versus);
  assert.equal(await sides.innerText(".result strong"), "Verdict: Against");
  assert.match(await sides.innerText("#outcome"), /1 of 1 claim flagged.*Disputed\s+F1: The cache has 1 GB/s);
});
