// Hostile text sets `window.ran`, or asks the test's own server for something. The Rust side checks that server.
import assert from "node:assert/strict";
import { withBrowser } from "./browser.mjs";

const [url, server] = process.argv.slice(2);

await withBrowser(async (open) => {
  // With the policy off, the markup alone must hold.
  for (const bypassCSP of [false, true]) {
    const page = await open(url, { bypassCSP });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.reload({ waitUntil: "networkidle" });
    await page.click("#unfold");
    assert.match(await page.innerText("main"), /<script>window\.ran=1<\/script>/);
    const active = "script, style, link, meta, base, img, image, iframe, object, embed, form, video, audio";
    assert.equal(await page.locator("main").locator(active).count(), 0);
    const attributes = await page.locator("main *").evaluateAll((all) => all.flatMap((element) => element.getAttributeNames()));
    assert.deepEqual(attributes.filter((name) => /^(on|style|src)/.test(name)), []);
    const links = await page.locator("a").evaluateAll((all) => all.map((link) => link.protocol + link.host));
    assert.deepEqual([...new Set(links)], ["file:"]);
    for (const bait of await page.getByText("bait").all()) {
      if (await bait.isVisible()) await bait.dispatchEvent("click");
    }
    assert.equal(await page.evaluate("window.ran"), undefined);
    assert.deepEqual(requests, [url]);
  }

  // And the policy alone must hold, were the markup to fail.
  const page = await open(url);
  const blocked = await page.evaluate(
    (server) =>
      new Promise((resolve) => {
        const seen = new Set();
        document.addEventListener("securitypolicyviolation", (event) => {
          if (seen.add(event.effectiveDirective).size === 4) resolve([...seen].sort());
        });
        const html = `<script>window.ran=1</script><img src="${server}/i" onerror="window.ran=1"><style>p{color:red}</style>`;
        document.body.append(document.createRange().createContextualFragment(html));
        setTimeout(() => resolve([...seen].sort()), 30_000);
      }),
    server,
  );
  assert.deepEqual(blocked, ["img-src", "script-src-attr", "script-src-elem", "style-src-elem"]);
  assert.equal(await page.evaluate("window.ran"), undefined);
});
