// A filter or a folded card that was saved earlier does not hide a blocker that has reopened since.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { concernsShown, isOpen, toggle, withBrowser } from "./browser.mjs";

// The same debate's page while C1 is accepted, and after C1 has reopened.
const [accepted, reopened] = process.argv.slice(2);

await withBrowser(async (open) => {
  const page = await open(pathToFileURL(accepted).href);
  await toggle(page, "C1");
  await toggle(page, "C1");
  await page.click("#only-major");
  assert.ok(!(await concernsShown(page)).includes("C1"));

  copyFileSync(reopened, accepted);
  await page.reload();
  assert.deepEqual([(await concernsShown(page))[0], await isOpen(page, "C1")], ["C1", true]);
  assert.equal(await isOpen(page, "C2"), false, "C2 was open only because it came first");
});
