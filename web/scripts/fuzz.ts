// Follows mutated links for so many seconds: `npm run fuzz -- SECONDS [SEED]`, after a build.
// Each must end in an answer, a prompt or a refusal, and none may store a record.

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { verdict, withPage } from "../tests/harness";

const LINKS = [
  "#odds?roll=4d6kh3&roll=3d6&view=at-least&goal=result>=12",
  "#odds?roll=2 red + 1 black&game=armageddon-war&set.strikes_per_hit=2&goal=hits",
  "#odds?roll=1d20+13>21&dialect=roll20",
  "#swap?game=armageddon-war&pool=3 black&need=2&set.second_target=1&set.counter_fire=2",
  "#react?attacks=4&strength=4&toughness=4&damage=2/4&wounds=5&also=counter&cover=true&range=1&crit_on=5",
  "#react?attackers=2&attacks=3&attacks_2=2&damage_2=3/6&actions=2&wounds=9&reactions=2&goal=damage",
  "#play?pool=5d6&rerolls=2&up-to=3&goal=straight(result)>=5&rolled=2,3,4,5,5",
  "#play?game=x-wing&pool=3 attack + 2 defense&set.lock=1&step=2&rolled=hit,blank,focus",
  "#games?edit=mine.toml",
];
const KEYS = [...new Set(LINKS.flatMap((link) => link.match(/(?<=[?&])[^=]+/g) ?? []))];
const ODD_KEYS = ["__proto__", "constructor", "set.__proto__", "set.", "attacks_0", "attacks_99", "max_seconds", ""];
const VALUES = [
  ...["", "0", "-1", "1.5", "1/0", "1e9", "99", "999999999999999999999", "NaN", "true", "null", "٣", "😀"],
  ...["%", "%00", "%ff", "%0A", "%E2%80%AE", "&", "=", "?", "#", "+", ",", "/", "(", "<b>x</b>", "{}", "mine.toml"],
  ...["__proto__", "toString", "x-wing", "gloomhaven", "year-zero", "warhammer-40k", "d6!", "n", "a".repeat(3000)],
];
const FAULT = /A fault in exactodds|broke down|could not be shown|\[object Object\]|Traceback/;
/** A question that takes longer is left running, as the next link must be able to replace it. */
const PATIENCE_MS = 5000;

const [seconds = 60, seed = 1] = process.argv.slice(2).map(Number);
let state = seed;

/** Seeded, so that a run can be repeated. */
function below(limit: number): number {
  state = (state * 48271) % 2147483647;
  return state % limit;
}

function pick<T>(items: T[]): T {
  return items[below(items.length)]!;
}

function mutated(link: string): string {
  const at = 1 + below(link.length);
  const [screen, ...pairs] = link.split(/[?&]/);
  const chosen = below(pairs.length || 1);
  const revalued = pairs.map((pair, place) => (place === chosen ? `${pair.split("=")[0]}=${pick(VALUES)}` : pair));
  return pick([
    link.slice(0, at) + pick(VALUES) + link.slice(at),
    link.slice(0, at) + link.slice(at + 1 + below(8)),
    `${screen}?${revalued.join("&")}`,
    `${link}&${pick(KEYS)}=${pick(VALUES)}`,
    `${link}&${pick(ODD_KEYS)}=${pick(VALUES)}`,
    `${pick(LINKS).split("?")[0]}?${pairs.join("&")}`,
  ]);
}

async function follow(page: Page, link: string): Promise<"answered" | "not answered" | "slow"> {
  await page.evaluate((hash) => void (location.hash = hash), link);
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn, 20))));
  try {
    await page.locator('[data-pending="true"]').waitFor({ state: "detached", timeout: PATIENCE_MS });
  } catch {
    return "slow";
  }
  assert.doesNotMatch(await page.locator("body").innerText(), FAULT);
  assert.deepEqual(await page.evaluate(() => Object.keys(localStorage).filter((key) => !key.startsWith("exactodds/cache/"))), []);
  return (await page.locator(".verdict-text:not(.quiet)").count()) ? "answered" : "not answered";
}

await withPage("#odds?roll=4d6kh3", async ({ page }) => {
  await verdict(page, "mean is 12.24");
  const counts = { answered: 0, "not answered": 0, slow: 0, failed: 0 };
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; ) {
    let link = pick(LINKS);
    for (let changes = 1 + below(3); changes; changes--) link = mutated(link);
    const ending = await follow(page, link).catch((error: unknown) => {
      console.log(String(error).slice(0, 600));
      return "failed" as const;
    });
    counts[ending]++;
    if (ending === "slow" || ending === "failed") console.log(`${ending}: ${link.slice(0, 300)}`);
  }
  console.log(counts);
  assert.equal(counts.failed, 0);
});
