// Every page fits a phone, and its text can be read in light and dark.
import assert from "node:assert/strict";
import { withBrowser } from "./browser.mjs";

/** Runs in the page. Gives the background's luminance, and the texts below WCAG's contrast of 4.5. */
function measureColours() {
  const paint = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) {
      paint.fillStyle = colour;
      paint.fillRect(0, 0, 1, 1);
    }
    const linear = (byte) => (byte <= 10 ? byte / 3294 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = [...paint.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  };
  const behind = (element) => (element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : []);
  const hasText = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
  const faint = [...document.querySelectorAll("main *")].filter(hasText).filter((element) => {
    const pair = [luminance([getComputedStyle(element).color]), luminance(behind(element))];
    return element.checkVisibility() && (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05) < 4.5;
  });
  return { background: luminance(behind(document.body)), faint: faint.map((element) => element.outerHTML) };
}

await withBrowser(async (open) => {
  for (const url of process.argv.slice(2)) {
    const page = await open(url);
    await page.click("#unfold");
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const { background, faint } = await page.evaluate(measureColours);
      assert.equal(background > 0.5 ? "light" : "dark", colorScheme);
      assert.deepEqual(faint, [], `${url} in ${colorScheme}`);
    }
    for (const width of [320, 390, 720]) {
      await page.setViewportSize({ width, height: 700 });
      const tracks = await page.locator(".track").evaluateAll((all) => all.map((track) => track.getBoundingClientRect().x));
      assert.ok(new Set(tracks).size <= 1, `the rounds' columns line up at ${width}: ${tracks}`);
      for (const cards of ["some", "others"]) {
        assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width, `${url} with ${cards} open`);
        await page.click("#unfold");
      }
    }
  }
});
