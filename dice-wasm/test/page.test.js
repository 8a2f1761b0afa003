// The page in Chromium. SCREENSHOTS names a folder to save pictures in.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { dc, root } from "./support.js";
import { visit } from "./visit.js";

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
  await first.shows(/Build A.*Attack 1/);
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

  const second = await visit("Damage", { url: first.page.url() });
  await second.stat("Mean of the turn", mean.toFixed(2));
  const path = join(root, "examples/builds/paladin.toml");
  await second.page.locator("[type=file]").setInputFiles(path);
  await second.stat("Mean of a round, over 3", "30.55");
});

test("a preset beside one's own attacks, against a monster", async () => {
  const { page, field, press, stat } = await visit("Damage");
  await press("Compare with another build");
  await field("Start from").last().selectOption("rogue_2024");
  await page.getByText("Pick or paste a monster").click();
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
  await odds.press("Run it again");
  await odds.press("Stop");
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
    for (const tab of ["Roll", "Damage", "Odds", "Encounter"]) {
      await page
        .getByRole("tabpanel", { name: tab })
        .locator("figure rect, .sentence")
        .first()
        .waitFor();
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

test("the buttons of the roll tab edit the dice and nothing else", async () => {
  const { page, field, press, shows } = await visit("Roll");
  for (const [before, name, after] of [
    ["1d20+5 adv", "Advantage", "1d20+5"],
    ["1d20+5 adv", "Disadvantage", "2d20kl1+5"],
    ["2d20kh1+5", "Advantage", "1d20+5"],
    ["1d8 # axe", "d6", "1d8 + 1d6 # axe"],
    ["1d8 +", "d6", "1d8 + 1d6"],
    ["8d6", "Advantage", "8d6"],
  ]) {
    await field("Notation").fill(before);
    await press(name);
    assert.equal(await field("Notation").inputValue(), after);
  }
  await shows("no lone d20");
  await field("Notation").fill("9 - d1");
  await press("Roll");
  assert.equal(await page.locator(".dice b").first().textContent(), "-1");
});

test("a seed goes on after a reload, so no roll counts twice", async () => {
  const { page, field, press } = await visit("Roll");
  const roller = new dc.Roller({ seed: "friday" });
  await field("Seed (optional)").fill("friday");
  await field("Notation").fill("1d1000");
  for (let visits = 0; visits < 2; visits++) {
    await press("Roll");
    assert.equal(await field("Total").textContent(), `${roller.roll("1d1000").total}`);
    await page.reload();
  }
});

test("a file leaves the monster in place, and a faulty build is not saved", async () => {
  const { page, field, press, shows } = await visit("Damage");
  await page.getByText("Pick or paste a monster").click();
  await field("Pick from the SRD").selectOption("Gray Ooze");
  await shows("states no damage type");
  await field("Weapon dice").fill("1d");
  await press("Save as a file");
  await shows(/Build A.*Weapon dice/);
  await page
    .getByRole("tabpanel")
    .locator("[type=file]")
    .setInputFiles(join(root, "examples/builds/paladin.toml"));
  await shows("replaces the file's own");
  assert.equal(await field("A stat block, or a name such as ogre").inputValue(), "Gray Ooze");
});

test("the odds tab knows its language, keeps one's program and never rounds to certainty", async () => {
  const { page, press, shows } = await visit("Odds");
  const editor = page.getByRole("tabpanel").locator("textarea");
  for (const [source, text] of [
    ["\\ roll #1 \\ output 2d6", "output 1"],
    ["2d6[loop]", "2d6[loop]"],
    ["10d6", ">99.99%"],
    ["loop N over {1..500} { output dN }", "The other outputs"],
  ]) {
    await editor.fill(source);
    await page.locator(".stack:not(.stale) > .card", { hasText: text }).first().waitFor();
  }
  await press("Advantage");
  await press("Back to my own");
  assert.match(await editor.inputValue(), /^loop N/);
  await editor.fill("output 1d");
  await shows("hint");
  assert.equal(await page.getByRole("tabpanel").locator("table").count(), 0);
});

test("blocked storage, a link cut short and a failed load each leave a page", async () => {
  const block = () => {
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, {
        get: () => {
          throw new Error("blocked");
        },
      });
  };
  const blocked = await visit("Roll", {
    prepare: (page) => page.addInitScript(block),
    hash: '#roll={"seed":7}&damage={"ac',
  });
  await blocked.press("Roll");
  await blocked.page.getByText("cut short").waitFor();
  const other = await visit("", {
    serviceWorkers: "block",
    prepare: (page) => page.route("**/*.wasm", (route) => route.abort()),
  });
  await other.page.getByText("could not be loaded").waitFor();
});

test("a party from files meets a day of monsters, offline", async () => {
  const { page, field, press, shows } = await visit("Encounter");
  await shows("The party will");
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.context().setOffline(true);
  for (let left = 4; left > 0; left--) await press("Remove character 1");
  await shows("Add someone to the party");
  const files = readdirSync(join(root, "examples/party")).map((name) =>
    join(root, "examples/party", name),
  );
  await page.locator("#party [type=file]").setInputFiles([...files, join(root, "README.md")]);
  await shows("README.md: ");
  await press("Add another fight to the day");
  await field("Add a monster by name, challenge rating or type").last().fill("undead 3");
  await press("Wight (CR 3)");
  await shows("get through the day");
  assert.equal(await page.locator(".risk").count(), files.length);
  await page.getByRole("button", { name: "Watch a fight" }).last().click();
  await shows("Round 1");
  await page.getByRole("button", { name: "How many of enemy 1?" }).last().click();
  await shows("is the most that keeps");

  await page.goto(page.url().split("#")[0]);
  await page.getByRole("tab", { name: "Encounter" }).click();
  await shows(dc.Build.read(readFileSync(files[0], "utf8")).name);
});
