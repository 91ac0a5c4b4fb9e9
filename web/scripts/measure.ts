// Measures the built page for docs/page.md, which gives the method.

import type { Page } from "playwright-core";
import { gzipSync } from "node:zlib";
import { DIST, read } from "../build/files";
import { verdict, withPage } from "../tests/harness";

const STARTS = 5;
const REPEATS = 15;

/** Each gives a different question for each number, so that nothing is answered from memory. */
const WARM: Record<string, (n: number) => string> = {
  odds: (n) => `#odds?roll=4d6kh3+${n}`,
  swap: (n) => `#swap?pool=${1 + (n % 4)} black&need=${1 + (n >> 2)}`,
  react: (n) => `#react?attacks=4&wounds=${1 + n}`,
  play: (n) => `#play?pool=5d6&rerolls=2&goal=result>=${10 + n}&rolled=2,3,4,5,5`,
};

function median(values: number[]): number {
  return Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]!);
}

function megabytes(names: string[]): string {
  const sizes = [...new Set(names)].map((name) => gzipSync(read(DIST, name)).length);
  return `${(sizes.reduce((sum, size) => sum + size, 0) / 1e6).toFixed(1)} MB`;
}

/** Milliseconds from following the link until its verdict is in the document. */
function timeToVerdict(page: Page, link: string): Promise<number> {
  return page.evaluate(
    (hash) =>
      new Promise<number>((resolve, reject) => {
        const start = performance.now();
        let wasPending = false;
        const observer = new MutationObserver(() => {
          const isPending = !document.querySelector('.verdict[data-pending="false"]');
          wasPending ||= isPending;
          if (isPending || !wasPending) return;
          observer.disconnect();
          if (document.querySelector(".verdict-text:not(.quiet)")) resolve(performance.now() - start);
          else reject(new Error(`${hash} gave no verdict.`));
        });
        observer.observe(document.body, { attributes: true, childList: true, subtree: true });
        location.hash = hash;
      }),
    link,
  );
}

const starts: number[] = [];
for (let run = 0; run < STARTS; run++) {
  await withPage("#odds?roll=4d6kh3", async ({ page }) => {
    await verdict(page, "mean is 12.24");
    starts.push(await page.evaluate(() => performance.now()));
  });
}
console.log(`First answer: ${median(starts)} ms`);

await withPage("#odds?roll=4d6kh3", async ({ page, site }) => {
  await verdict(page, "mean is 12.24");
  console.log(`Downloaded by then: ${megabytes(site.requests.splice(0))}`);
  for (const [screen, link] of Object.entries(WARM)) {
    await timeToVerdict(page, link(0));
    const times: number[] = [];
    for (let n = 1; n <= REPEATS; n++) times.push(await timeToVerdict(page, link(n)));
    console.log(`Warm answer, ${screen}: ${median(times)} ms, at worst ${Math.round(Math.max(...times))} ms`);
  }
  for (const link of ["#odds?roll=(n)d6", "#odds?roll=600d6+600d8>=4850"]) {
    const time = Math.round(await timeToVerdict(page, link));
    const parts = site.requests.splice(0).filter((name) => name.startsWith("engine/"));
    console.log(`${link}: ${time} ms, and ${megabytes(parts)} more (${parts})`);
  }
});
