// One open page follows a debate from before its first turn, through a question and a broken edit, to its end.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { concernsShown, isOpen, toggle, withBrowser } from "./browser.mjs";

const [program] = process.argv.slice(2);
const debate = async (...args) => (await once(spawn(program, args, { stdio: "ignore" }), "exit"))[0];
const watch = spawn(program, ["show", "--watch"], { stdio: ["ignore", "pipe", "inherit"] });

try {
  const [url] = await once(createInterface(watch.stdout), "line");
  await withBrowser(async (open) => {
    const page = await open(url, { viewport: { width: 1100, height: 400 } });
    const top = () => page.locator("#round-1-1").evaluate((card) => card.getBoundingClientRect().top);
    assert.equal(await page.textContent("h1"), "Waiting for the first turn");

    assert.equal(await debate("2", "--fact-check"), 3);
    await page.locator("#outcome", { hasText: "Q1 waits" }).waitFor();
    await page.click("#only-major");
    await toggle(page, "C2");
    await toggle(page, "round-1-1");
    await page.locator("#round-1-1").evaluate((card) => card.scrollIntoView());
    const [before, scrolled] = [await top(), await page.evaluate("scrollY")];

    assert.deepEqual([await debate("answer", "Q1", "All of them."), await debate()], [0, 0]);
    await page.locator("#outcome", { hasText: "Rework" }).waitFor();
    assert.match(await page.title(), /^Rework/);
    assert.ok((await page.evaluate("scrollY")) > scrolled + 200, "the conclusion went in above the reader");
    assert.ok(Math.abs((await top()) - before) < 3, `the card moved from ${before} to ${await top()}`);
    assert.deepEqual([await isOpen(page, "C2"), await isOpen(page, "round-1-1")], [true, false]);
    assert.deepEqual(await concernsShown(page), ["C3", "C2"]);
    assert.equal(await page.locator("#round-1-1 > summary:focus").count(), 1);

    const folder = "threads/queue/artifacts";
    const path = `${folder}/${readdirSync(folder)[0]}`;
    const text = readFileSync(path, "utf8");
    writeFileSync(path, text.replace("**Status**: open", "**Status**: accep"));
    await page.locator(".trouble", { hasText: "C1 has no known status" }).waitFor();
    assert.match(await page.textContent("#outcome"), /Rework/);
    writeFileSync(path, text.replace("**Status**: open", "**Status**: accepted: we resend by hand"));
    await page.locator("#outcome", { hasText: "Revise" }).waitFor();
    assert.equal(await page.locator(".trouble").count(), 0);

    watch.kill("SIGINT");
    assert.deepEqual(await once(watch, "exit"), [0, null]);
    await page.locator(".live").waitFor({ state: "detached" });
  });
} finally {
  watch.kill();
}
