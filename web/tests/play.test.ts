import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { command, withPage } from "./harness";
import { commandsVerdict, rowsOf, settled } from "./looking";

const STRAIGHT = ["play", "5d6", "--goal", "straight(result) >= 5"];

async function tap(page: Page, ...faces: string[]): Promise<void> {
  for (const name of faces) await page.getByRole("group", { name: "Faces" }).getByRole("button", { name, exact: true }).click();
}

const marks = (page: Page) => page.locator(".place small").allTextContents();
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).and(page.locator(':not([aria-disabled="true"])')).click();
const shot = (page: Page, name: string) => process.env.SHOTS && page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });

/** Waits until the verdict is this. */
async function says(page: Page, text: string): Promise<void> {
  await page.locator('[data-pending="false"] .verdict-text').getByText(text, { exact: true }).waitFor({ timeout: 40_000 });
}

test("three turns of Yahtzee need only the new dice", () =>
  withPage("#play", async ({ page }) => {
    const advice = (rerolls: string, rolled: string) => commandsVerdict(...STRAIGHT, "--rerolls", rerolls, "--rolled", rolled);
    await page.getByRole("button", { name: "Straight of 5" }).click();
    assert.equal(await settled(page), commandsVerdict(...STRAIGHT, "--rerolls", "2"));
    await tap(page, "2", "3", "2");
    await says(page, "Tap 2 more faces.");
    await tap(page, "4", "5");
    await says(page, advice("2", "2,3,2,4,5"));
    assert.deepEqual(await marks(page), ["keep", "keep", "reroll", "keep", "keep"]);
    await shot(page, "y1");
    await press(page, "Next roll");
    await says(page, "Tap the last die's face.");
    await shot(page, "y2");
    await tap(page, "4");
    const second = advice("1", "2,3,4,4,5");
    await says(page, second);
    await page.reload();
    await says(page, second);
    await page.getByRole("button", { name: /^Die 3/ }).click();
    await tap(page, "6");
    await press(page, "Next roll");
    await page.getByText("This turn is over.").waitFor();
    await shot(page, "y3");

    // The second turn has both rerolls again, and goes against the advice.
    await press(page, "New turn");
    await tap(page, "6", "6", "1", "2", "3");
    await says(page, advice("2", "6,6,1,2,3"));
    await page.getByLabel("What you do").selectOption("keep 6, 6");
    assert.deepEqual(await marks(page), ["keep", "keep", "reroll", "reroll", "reroll"]);
    await press(page, "Next roll");
    await tap(page, "6", "1");
    await press(page, "Undo");
    await tap(page, "6", "2");
    await page.getByRole("button", { name: "5 of a kind" }).click();
    await says(page, "Keep 6, 6, 6 and 6, and reroll the other die: 16.67% (1/6).");
    await press(page, "Next roll");
    await tap(page, "6");
    await page.getByText("This turn is over.").waitFor();

    await press(page, "New turn");
    await tap(page, "1", "1", "1", "1", "2");
    await press(page, "Next roll");
    await says(page, "Tap the last die's face.");
    await press(page, "Undo");
    await says(page, "Keep 1, 1, 1 and 1, and reroll the other die: 30.56% (11/36).");
  }));

test("the crib sheet is a tap away", () =>
  withPage("#play?pool=3d6&rerolls=1", async ({ page }) => {
    await settled(page);
    await page.getByRole("button", { name: "Crib sheet" }).click();
    const [, rule] = /^d6 +(every .*)$/m.exec(command("play", "3d6", "--rerolls", "1", "--explain")) ?? [];
    assert.deepEqual(await rowsOf(page, ".details details"), [["d6", rule]]);
  }));

test("a game keeps its position from roll to roll", () =>
  withPage("#play?game=x-wing", async ({ page, site }) => {
    await page.getByLabel("Target lock").check();
    await press(page, "Add an attack");
    await page.getByRole("button", { name: /^Die 4/ }).waitFor({ state: "detached" });
    await tap(page, "hit", "attack focus", "blank");
    const xWing = ["play", "3 attack + 2 defence then 3 attack + 2 defence", "--game", "x-wing", "--set", "lock=1", "--rolled", "hit,attack_focus,blank"];
    await says(page, commandsVerdict(...xWing));
    assert.deepEqual(await marks(page), ["keep", "reroll", "reroll"]);
    await shot(page, "x1");
    await press(page, "Next roll");
    await tap(page, "crit", "blank");
    await says(page, commandsVerdict(...xWing, "--next", "hit,crit,blank"));
    assert.equal(await page.getByLabel("What you do").count(), 0);
    await press(page, "Next roll");
    await tap(page, "evade");
    await shot(page, "x2");
    await tap(page, "defence focus");
    await press(page, "Next roll");
    await tap(page, "blank", "blank", "hit");
    await press(page, "Next roll");
    await tap(page, "blank", "blank");
    await says(page, "The mean from these dice is 2.");
    await page.getByText("This turn is over.").waitFor();
    await shot(page, "x3");

    await page.getByLabel("Game", { exact: true }).selectOption("blood-bowl");
    await page.getByRole("button", { name: "Attacker's Strength: more" }).click();
    await page.getByLabel("Team reroll", { exact: true }).check();
    await page.getByLabel("Where you are").selectOption("Attacker picks a die");
    await says(page, "Tap 2 more faces.");
    await tap(page, "skull");
    await shot(page, "b1");
    await tap(page, "push");
    const block = ["play", "--game", "blood-bowl", "--set", "team_reroll=1"];
    await says(page, commandsVerdict(...block, "--set", "attacker_strength=4", "--step", "Attacker picks a die", "--rolled", "skull,push"));

    // A die that a setting takes off the table leaves the question too.
    await page.getByLabel("Where you are").selectOption("");
    await tap(page, "skull", "pow");
    await page.getByRole("button", { name: "Attacker's Strength: less" }).click();
    await says(page, commandsVerdict(...block, "--rolled", "skull"));
    assert.deepEqual(await marks(page), ["reroll"]);

    await page.goto(`${site.url}#play?game=farkle&set.pot=9500&set.left=3`);
    await page.getByRole("button", { name: /^Die 3, farkle/ }).waitFor();
    await tap(page, "two", "one", "three");
    await page.getByLabel("What you do").selectOption("roll");
    assert.match(await settled(page), /^Set aside the 1, then bank/);
    await shot(page, "f1");
    await press(page, "Next roll");
    await tap(page, "two", "three");
    await says(page, "The mean from these dice is 0.");
  }));

test("a bad value in a link is shown at its own field", () =>
  withPage("#play", async ({ page, site }) => {
    const cases = [
      ["goal=straight(", "Goal"],
      ["rerolls=many", "Rerolls after the first roll"],
      ["up-to=x", "Most dice in a reroll"],
      ["pool=5d", "Dice"],
      ["game=x-wing&step=Lunch", "Where you are"],
      ["game=x-wing&set.lock=9", "Target lock"],
    ] as const;
    for (const [query, label] of cases) {
      await page.goto(`${site.url}#play?${query}`);
      await page.getByLabel(label, { exact: true }).and(page.locator('[aria-invalid="true"]')).waitFor();
      assert.doesNotMatch(await page.locator(".inputs .problem").innerText(), /--\w/);
    }
    await page.goto(`${site.url}#play?rolled=1,2,3,4,9`);
    await page.getByRole("region", { name: "Your roll" }).locator(".problem").waitFor();
  }));
