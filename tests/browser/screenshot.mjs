// The top of the page, cut after a whole concern. Run by scripts/screenshot.
import { withBrowser } from "./browser.mjs";

const [url, path] = process.argv.slice(2);
const WIDTH = 1040;
const MAX_HEIGHT = 1100;

await withBrowser(async (open) => {
  const page = await open(url, { viewport: { width: WIDTH, height: MAX_HEIGHT }, colorScheme: "light" });
  const ends = await page.evaluate(() => {
    const bottoms = (selector, margin) =>
      [...document.querySelectorAll(selector)].map((element) => element.getBoundingClientRect().bottom + margin);
    return document.querySelector(".concern") ? [...bottoms(".concern", 1), ...bottoms("#concerns", 24)] : bottoms("section", 20);
  });
  const height = Math.ceil(ends.findLast((end) => end <= MAX_HEIGHT) ?? MAX_HEIGHT);
  await page.screenshot({ path, clip: { x: 0, y: 0, width: WIDTH, height } });
});
