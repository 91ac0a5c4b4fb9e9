// The worker, as a user meets it. `withPage` also checks that each visit stays within its sub-path.

import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { DIST, read } from "../build/files";
import { command, eventually, verdict, withPage, type Visit } from "./harness";

const EVERYDAY = "#odds?roll=4d6kh3";
const ITS_MEAN = "mean is 12.24";
const FORMULA = "#odds?roll=(n)d6";
/** Many seconds of work, in a loop that reports its progress. */
const LONG = "#odds?roll=straight(80d80)";

function lazyPartsFetched({ site }: Visit): string[] {
  return site.requests.flatMap((name) => name.match(/sympy|flint|openpyxl/) ?? []);
}

function working(page: Page): Promise<void> {
  return page.locator(".verdict progress[value]").waitFor();
}

test("an everyday answer takes at most 10 MB; SymPy and flint come when they are needed", () =>
  withPage(EVERYDAY, async (visit) => {
    const { page, site } = visit;
    await verdict(page, ITS_MEAN);
    assert.deepEqual(lazyPartsFetched(visit), []);
    const bytes = site.requests.reduce((sum, name) => sum + gzipSync(read(DIST, name)).length, 0);
    assert.ok(bytes <= 10e6, `${bytes} bytes`);

    await page.goto(site.url + FORMULA);
    await verdict(page, "for every n");
    assert.deepEqual(lazyPartsFetched(visit), ["sympy"]);

    await page.goto(`${site.url}#odds?roll=600d6+600d8>=4850`);
    await verdict(page, command("odds", "600d6+600d8>=4850").match(/[\d.]+%/)![0]);
    assert.deepEqual(lazyPartsFetched(visit), ["sympy", "flint"]);
  }));

test("Stop ends a long question, and so does a newer one", () =>
  withPage(LONG, async ({ page, site }) => {
    const stopped = await working(page).then(() => page.workers()[0]!);
    await page.getByRole("button", { name: "Stop" }).click();
    await verdict(page, "Stopped.");
    await eventually("the worker has ended", async () => !page.workers().includes(stopped));

    await page.getByRole("button", { name: "Try again" }).click();
    const overtaken = await working(page).then(() => page.workers()[0]!);
    await page.goto(site.url + EVERYDAY);
    await verdict(page, ITS_MEAN);
    // Chromium gives a busy worker two seconds to end, and the new answer may come sooner.
    await eventually("the overtaken worker has ended", async () => !page.workers().includes(overtaken));
    assert.equal(site.requests.filter((name) => name.endsWith(".wasm")).length, 1);
  }));

test("a failed download says so, and can be tried again", () =>
  withPage(
    EVERYDAY,
    async ({ page, site }) => {
      await verdict(page, "could not be downloaded");
      site.unreachable = /sympy/;
      await page.getByRole("button", { name: "Try again" }).click();
      await verdict(page, ITS_MEAN);

      await page.goto(site.url + FORMULA);
      await verdict(page, "not on this device yet");
      await page.goto(site.url + EVERYDAY);
      await verdict(page, ITS_MEAN);
      await page.goBack();
      await verdict(page, "not on this device yet");
      site.unreachable = undefined;
      await page.getByRole("button", { name: "Try again" }).click();
      await verdict(page, "for every n");
    },
    { prepare: ({ site }) => (site.unreachable = /\.wasm$/) },
  ));

/** Makes the worker a Mac's, as an iPad's claims to be, and notes the exports of each WebAssembly module. */
const SPY = `
  Object.defineProperty(navigator, "platform", { value: "MacIntel" });
  globalThis.exported = [];
  const noted = (module) => (exported.push(...WebAssembly.Module.exports(module).map(({ name }) => name)), module);
  WebAssembly.Module = new Proxy(WebAssembly.Module, { construct: (Module, args) => noted(new Module(...args)) });
  WebAssembly.compile = new Proxy(WebAssembly.compile, { apply: (compile, _, args) => compile(...args).then(noted) });
`;

test("a Mac uses wasm-gc; an iPad, which it crashes on iOS 18, answers without it", () =>
  withPage(
    EVERYDAY,
    async ({ page, site }) => {
      async function usesOfWasmGc(): Promise<string[]> {
        await verdict(page, ITS_MEAN);
        const names = await page.workers()[0]!.evaluate<string[]>("exported");
        return ["JsvError_Check", "trampoline_call"].filter((name) => names.includes(name));
      }
      assert.deepEqual(await usesOfWasmGc(), ["JsvError_Check", "trampoline_call"]);
      await page.addInitScript(() => Object.defineProperty(navigator, "maxTouchPoints", { value: 5 }));
      await page.reload();
      assert.deepEqual(await usesOfWasmGc(), []);
      await page.goto(site.url + FORMULA);
      await verdict(page, "for every n");
    },
    { prepare: ({ site }) => (site.rewrite = (name, content) => (/^assets\/worker/.test(name) ? SPY + content : content)) },
  ));

test("the page has a strict content security policy, and links to the licences", () =>
  withPage("", async ({ page }) => {
    const policy = page.locator('meta[http-equiv="Content-Security-Policy"]');
    assert.match((await policy.getAttribute("content"))!, /^default-src 'self';(?!.*unsafe)/);
    await page.getByRole("link", { name: "Licences" }).click();
    await page.waitForURL(/licences\.txt$/);
    const text = await page.locator("body").innerText();
    const licences = ["Mozilla Public License", "LESSER GENERAL PUBLIC", "Python Software Foundation"];
    for (const words of [...licences, "SymPy", "\nStackFrame\n", "Eric Wendelin", "\nhiwire\n"]) {
      assert.ok(text.includes(words), words);
    }
  }));
