// The page in Chromium. SCREENSHOTS names a folder to save pictures in.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { launch, serve } from "./browser.js";
import { dc, root } from "./support.js";

const [server, browser] = [await serve(join(root, "target/page")), await launch()];
after(() => Promise.all([browser.close(), server.close()]));

async function visit(tab, options = {}, url = server.url) {
  const page = await (
    await browser.newContext({ viewport: { width: 1100, height: 800 }, ...options })
  ).newPage();
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(url);
  await page.getByRole("tab", { name: tab }).click();
  const panel = page.getByRole("tabpanel");
  return {
    page,
    field: (name) => panel.getByLabel(name, { exact: true }),
    press: (name) => panel.getByRole("button", { name, exact: true }).click(),
    shows: (text) => panel.getByText(text).filter({ visible: true }).first().waitFor(),
    stat: (name, value) =>
      panel
        .locator(".stack:not(.stale) > .card dl div", { hasText: name + value })
        .first()
        .waitFor(),
    async downloads(name) {
      const [download] = await Promise.all([page.waitForEvent("download"), this.press(name)]);
      return readFileSync(await download.path(), "utf8");
    },
  };
}

test("a seed rolls as the library does, and an error keeps the last roll", async () => {
  const { page, field, press, shows } = await visit("Roll");
  const roller = new dc.Roller({ seed: "friday" });
  await field("Seed (optional)").fill("friday");
  await press("Advantage");
  for (let turn = 0; turn < 3; turn++) {
    await field("Notation").press("Enter");
    assert.equal(await field("Total").textContent(), `${roller.roll("2d20kh1+5").total}`);
  }
  await Promise.all(["dropped", "3 rolls of", "Seeded rolls"].map(shows));
  const total = await field("Total").textContent();
  await field("Notation").fill("1d20 d4");
  await press("Roll");
  await shows(/\^\^\s+hint/);
  assert.equal(await field("Total").textContent(), total);
  await field("Notation").fill("1000d1000");
  await press("Roll");
  assert.equal(await page.locator(".dice li").count(), 1000);
  await press("Reset the tally");
  await shows("your totals appear here");
});

test("the damage form, its file and its address", async () => {
  const first = await visit("Damage");
  await Promise.all([first.stat("Chance to hit", "60%"), first.stat("Mean of the turn", "4.68")]);
  await first.field("Number of attacks").fill("2");
  await first.field("Roll").selectOption("mix");
  await first.field("Disadvantage, %").fill("60");
  await first.shows(/attacks\[0\]\.mode/);
  await first.field("Disadvantage, %").fill("10");
  await first.field("Once-a-turn damage").fill("3d6");
  await first.field("Add a feature").selectOption("bless");
  const attacks = [
    { count: 2, to_hit: 7, damage: "1d6+4", mode: { advantage: 0.5, disadvantage: 0.1 } },
  ];
  const { mean } = dc.analyze({
    target: { ac: 16 },
    attacks,
    riders: [{ damage: "3d6" }],
    features: ["bless"],
  });
  await first.stat("Mean of the turn", mean.toFixed(2));
  const file = await first.downloads("Save as a file");
  assert.deepEqual(dc.analyze(dc.Build.fromToml(file)).mean, mean);

  const second = await visit("Damage", {}, first.page.url());
  await second.stat("Mean of the turn", mean.toFixed(2));
  const path = join(root, "examples/builds/paladin.toml");
  await second.page.locator("[type=file]").setInputFiles(path);
  await second.stat("Mean of a round, over 3", "30.55");
});

test("a preset beside one's own attacks, against a monster", async () => {
  const { page, field, press, stat } = await visit("Damage");
  await press("Compare with another build");
  await field("Start from").last().selectOption("rogue_2024");
  await page.getByText("Paste a monster").click();
  await field("A stat block, or a name such as ogre").fill("ogre");
  await stat("Chance to hit", "85%");
  await stat(
    "",
    dc
      .analyze(dc.Build.preset("rogue_2024"), { level: 5, target: dc.monster("ogre") })
      .perRound.toFixed(2),
  );
});

test("offline, long work can be stopped, and users' text stays text", async () => {
  const odds = await visit("Odds");
  const editor = odds.page.getByRole("tabpanel").locator("textarea");
  await odds.page.waitForFunction(() => navigator.serviceWorker.controller);
  await odds.page.context().setOffline(true);
  await odds.page.reload();
  await editor.fill("loop A over {1..30000} { loop B over {1..30000} { X: 1 } } output 1");
  await odds.press("Stop");
  await odds.shows("Stopped");
  await editor.fill('output d2 named "=1+<img src=x>" output d4');
  await odds.shows("=1+<img src=x>");
  assert.equal(await odds.page.locator("img").count(), 0);
  assert.equal(
    (await odds.downloads("Export CSV")).split("\r\n")[2],
    `"'=1+<img src=x>",2,0.5,0.5,1`,
  );
});

test("each tab fits a phone, and has a name for each control", async () => {
  for (const [width, colorScheme] of [
    [340, "dark"],
    [1100, "light"],
  ]) {
    const { page, press } = await visit("Roll", { viewport: { width, height: 800 }, colorScheme });
    for (const name of ["d6", "Advantage", ...Array(20).fill("Roll")]) await press(name);
    for (const tab of ["Roll", "Damage", "Odds"]) {
      await page.getByRole("tabpanel", { name: tab }).locator("figure rect").first().waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      assert.doesNotMatch(
        await page.getByRole("tabpanel").ariaSnapshot(),
        /- (textbox|combobox|button|checkbox|img)(:|$)/m,
      );
      if (process.env.SCREENSHOTS)
        await page.screenshot({
          path: join(process.env.SCREENSHOTS, `${tab}-${width}.png`),
          fullPage: true,
        });
      await page.getByRole("tab", { name: tab }).press("ArrowRight");
    }
  }
});
