// The service worker: offline use, installing, and updates.

import assert from "node:assert/strict";
import { test } from "node:test";
import { accessibilityFaults, eventually, offlineStatus, verdict, withPage } from "./harness";

const EVERYDAY = "#odds?roll=4d6kh3";
const ITS_MEAN = "mean is 12.24";
const ALLOWED = { serviceWorkers: "allow" } as const;

test("one visit fetches each file once and says when it is done; the page then works with its host gone", () =>
  withPage(
    EVERYDAY,
    async ({ page, context, site }) => {
      await offlineStatus(page, "Saving for offline use");
      await offlineStatus(page, "Not saved for offline use");
      const comeOnline = (unreachable?: RegExp) => {
        site.unreachable = unreachable;
        return page.evaluate(() => dispatchEvent(new Event("online")));
      };
      await comeOnline(/flint/);
      await offlineStatus(page, "may need a connection");
      await comeOnline();
      await offlineStatus(page);
      const large = site.requests.filter((name) => /^(engine|assets)\/(?!flint)/.test(name));
      assert.deepEqual(large, [...new Set(large)]);
      assert.equal((await page.evaluate(() => caches.keys())).length, 1);
      assert.deepEqual(await accessibilityFaults(page), []);

      const devtools = await context.newCDPSession(page);
      const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
      // A test's profile is a private one, into which nothing can be installed.
      assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
      assert.deepEqual((await devtools.send("Page.getAppManifest")).errors, []);

      await site.close();
      await page.goto(`${site.url}#odds?roll=(n)d6`);
      await verdict(page, "for every n");
      await page.goto(`${site.url}index.html${EVERYDAY}`);
      await verdict(page, ITS_MEAN);
      await offlineStatus(page);
    },
    { ...ALLOWED, prepare: ({ site }) => (site.unreachable = /licences/) },
  ));

test("an update replaces the old version at the next visit, and leaves stored data alone", () =>
  withPage(
    EVERYDAY,
    async ({ page, site }) => {
      await offlineStatus(page);
      const draft = { key: "exactodds/draft/mine.toml", text: '{"text":"name = 1","format":1}' };
      await page.evaluate(({ key, text }) => localStorage.setItem(key, text), draft);
      const [oldCache] = await page.evaluate(() => caches.keys());
      const oldVersion = oldCache!.split(" ").at(-1)!;

      site.requests.length = 0;
      site.rewrite = (name, content) => {
        if (name === "service-worker.js") return content.toString().replace(oldVersion, "next");
        return name === "index.html" ? content.toString().replace("<html", "<html data-next") : content;
      };
      await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
      await eventually("the update is downloaded", () =>
        page.evaluate(async () => Boolean((await navigator.serviceWorker.ready).waiting)),
      );
      assert.equal(await page.locator("html[data-next]").count(), 0);
      assert.deepEqual(site.requests.filter((name) => name.startsWith("engine/")), []);

      await site.close();
      await page.reload({ waitUntil: "commit" });
      await page.locator("html[data-next]").waitFor();
      await verdict(page, ITS_MEAN);
      assert.deepEqual(await page.evaluate(() => caches.keys()), [oldCache!.replace(oldVersion, "next")]);
      await offlineStatus(page);
      assert.equal(await page.evaluate(({ key }) => localStorage.getItem(key), draft), draft.text);
    },
    ALLOWED,
  ));
