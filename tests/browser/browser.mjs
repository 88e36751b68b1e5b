// Chromium from the folder that scripts/ensure-browser prints.
import assert from "node:assert/strict";
import { createRequire } from "node:module";

const tools = process.env.DEBATE_TEST_BROWSER;
const { chromium } = createRequire(`${tools}/`)("playwright-core");

/** Runs `work` with a function that opens a page in a new profile. Fails on any error in a page's script. */
export async function withBrowser(work) {
  const browser = await chromium.launch({ executablePath: `${tools}/chromium`, args: ["--disable-gpu", "--disable-quic"] });
  const errors = [];
  const open = async (url, options = {}) => {
    const page = await (await browser.newContext({ viewport: { width: 1100, height: 800 }, ...options })).newPage();
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => errors.push(error.message));
    await page.goto(url);
    return page;
  };
  try {
    await work(open);
    assert.deepEqual(errors, []);
  } finally {
    await browser.close();
  }
}

export const isOpen = (page, id) => page.locator(`#${id}`).evaluate((card) => card.open);
export const toggle = (page, id) => page.locator(`#${id} > summary`).click();
export const concernsShown = (page) => page.locator(".concern:visible").evaluateAll((all) => all.map(({ id }) => id));
