// One visit in Firefox and one in WebKit: each question, a stored game, and offline use with the lazy parts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { read } from "../../build/files";
import { command, eventually } from "../harness";
import { serve } from "../server";
import { fixture } from "../stored";
import { openFirefox, openWebKit, type Tab } from "./drivers";

const firstChance = (...args: string[]) => command(...args).match(/[\d.]+%/)![0];

/** Links, each with a figure that its screen must come to show. */
const QUESTIONS = {
  "#swap?pool=3%20black&need=3": firstChance("swap", "3 black", "--need", "3"),
  "#swap?game=skirmish.toml&pool=3%20plain&need=2": firstChance("swap", "3 plain", "--need", "2", "--game", fixture("skirmish.toml")),
  "#react?attacks=4&strength=4&damage=2/4&toughness=4&wounds=7": firstChance(
    ..."react --attacks 4 --strength 4 --damage 2/4 --toughness 4 --wounds 7".split(" "),
  ),
  // Only the 3 is rerolled, and one face in six makes it a 6.
  "#play?pool=3d6&rerolls=1&goal=result>=18&rolled=3,6,6": "16.67%",
};
const WITH_LAZY_PARTS = {
  "#odds?roll=(n)d6": "for every n",
  "#odds?roll=600d6+600d8>=4850": firstChance("odds", "600d6+600d8>=4850"),
};

async function shows(tab: Tab, expected: string): Promise<void> {
  let text = "";
  await eventually(`the page shows ${expected}`, async () => {
    text = String(await tab.evaluate("document.body.innerText"));
    return text.includes(expected);
  }).catch((error: Error) => assert.fail(`${error.message} It shows:\n${text}`));
}

async function answers(tab: Tab, questions: Record<string, string>): Promise<void> {
  for (const [link, figure] of Object.entries(questions)) {
    await tab.evaluate(`location.hash = ${JSON.stringify(link)}`);
    await shows(tab, figure);
  }
}

for (const [name, openTab] of Object.entries({ Firefox: openFirefox, WebKit: openWebKit })) {
  test(`${name} gives the command's figures, fetches the engine once, and works with the host gone`, async (context) => {
    const site = await serve();
    context.after(() => site.close());
    const tab = await openTab();
    context.after(() => tab.close());

    await tab.open(`${site.url}#odds?roll=4d6kh3`);
    await shows(tab, "mean is 12.24");
    await shows(tab, "Ready for offline use.");
    const large = site.requests.filter((file) => /\.(wasm|zip)$/.test(file));
    assert.deepEqual(large, [...new Set(large)]);

    const records = read(fixture("store-format-1.json"));
    const key = JSON.stringify("exactodds/game/skirmish.toml");
    await tab.evaluate(`localStorage.setItem(${key}, JSON.stringify((${records})[${key}]))`);
    await site.close();
    await tab.open(`${site.url}index.html`);
    await answers(tab, { ...QUESTIONS, ...WITH_LAZY_PARTS });
  });
}
