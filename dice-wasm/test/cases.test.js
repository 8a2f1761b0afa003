// The cases that the other languages pass.

import assert from "node:assert/strict";
import { test } from "node:test";

import { cases, dc, read } from "./support.js";

/** Checks each key that the row has. */
function check(row, answers) {
  const asked = Object.keys(answers).filter((key) => key in row);
  assert.ok(asked.length > 0, row.name ?? row.text);
  const plain = (value) => JSON.parse(JSON.stringify(value));
  for (const key of asked)
    assert.deepEqual(plain(answers[key]()), row[key], `${row.name ?? row.text}: ${key}`);
}

function isRefusedOrNoted(notes) {
  try {
    return notes().length > 0;
  } catch (error) {
    return error instanceof dc.DiceError;
  }
}

test("the golden rolls", () => {
  for (const { seed, dialect, rolls } of cases("golden-rolls")) {
    const roller = new dc.Roller({ seed, dialect });
    for (const row of rolls) {
      if (![row.total, ...row.faces].every(Number.isSafeInteger))
        assert.throws(() => roller.roll(row.text), { kind: "overflow" });
      else {
        const { total, faces } = roller.roll(row.text);
        assert.deepEqual({ text: row.text, faces, total }, row);
      }
    }
  }
});

test("notation and dialects", () => {
  for (const row of [...cases("notation"), ...cases("dialects")]) {
    const expr = () => dc.parse(row.text, { dialect: row.dialect, variables: row.variables });
    const table = () => expr().dist({ explodeDepth: row.explode_depth });
    check(row, {
      error: () => isRefusedOrNoted(() => expr() && []),
      refused_or_noted: () => isRefusedOrNoted(() => expr().notes),
      mean: () => ("min" in row ? table() : expr()).mean,
      variance: () => table().variance,
      min: () => table().min,
      max: () => table().max,
      truncated: () => table().truncated,
      uncut_mean: () => expr().mean,
      uncut_variance: () => expr().variance,
      total: () => expr().replay(row.faces).total,
      exact: () => expr().replay(row.faces).exact,
    });
  }
});

test("builds, characters and encounters", () => {
  for (const row of ["builds", "build-faults", "characters", "encounters"].flatMap(cases)) {
    const { party, enemies, initiative, focus, death_saves } = row;
    const build = row.preset ? dc.Build.preset(row.preset) : row.build;
    const odds =
      party && new dc.Encounter({ party, enemies, initiative, focus, death_saves }).solve();
    const byKey = (table, value) =>
      Object.fromEntries(Object.keys(table).map((key) => [key, value(key)]));
    check(row, {
      refused_or_noted: () => isRefusedOrNoted(() => dc.analyze(build).notes),
      mean: () => dc.analyze(build).mean,
      variance: () => dc.analyze(build).dist.variance,
      prob_zero: () => dc.analyze(build).dist.prob(0),
      kill_chance: () => dc.analyze(build).killChance,
      by_round: () => dc.analyze(build).byRound,
      by_source: () => byKey(row.by_source, (name) => dc.analyze(build).bySource[name]),
      mean_by_level: () => byKey(row.mean_by_level, (level) => dc.analyze(build, { level }).mean),
      kills: () => Object.fromEntries(dc.analyze(build).kills.items()),
      win: () => odds.win,
      anyone_drops: () => odds.anyoneDrops,
      mean_rounds: () => odds.meanRounds,
    });
  }
});

test("a seeded simulation is the one in the README", () => {
  const party = ["fighter 5", "cleric 5", "rogue 5", "wizard 5"];
  const odds = new dc.Encounter({ party, enemies: ["young green dragon"] }).simulate(10_000, {
    seed: 1,
  });
  assert.ok(read("README.md").includes(`${(100 * odds.anyoneDrops).toFixed(2)}%`));
  assert.equal(typeof odds.standardErrors.creatures[0].drops, "number");
});

test("Risk and Cortex, as pools", () => {
  const [risk, cortex] = cases("pools");
  const battle = ([ours, theirs]) => {
    if (ours === 0 || theirs === 0) return null;
    const [attack, defence] = [Math.min(3, ours), Math.min(2, theirs)];
    const wins = dc.odds(dc.pool(`${attack}d6`).wins(dc.pool(`${defence}d6`)));
    return wins.andThen((won) => [ours - Math.min(attack, defence) + won, theirs - won]);
  };
  assert.equal(`${dc.chain([20, 20], battle).chance(([ours]) => ours > 0)}`, risk.chance);
  const dice = dc.pool("2d12 + 2d10 + 2d8 + 2d6 + 2d4");
  const table = dc.odds(
    dice
      .minus(dice.only([1]))
      .highest(3)
      .sum(),
    dice.only([1]).size(),
  );
  assert.equal(
    `${table.chance(([total, hitches]) => total >= 30 && hitches === 0)}`,
    cortex.chance,
  );
});

test("what other releases and languages saved", () => {
  const saved = (name) => read(`dice-core/tests/saved/v1/${name}.json`);
  for (const [type, name] of [
    [dc.Dist, "dist"],
    [dc.Joint, "joint"],
    [dc.Roll, "roll"],
    [dc.Tally, "tally"],
    [dc.AnyDiceResult, "anydice"],
  ]) {
    const opened = type.restore(saved(name));
    assert.equal(type.restore(opened.save()).toText(), opened.toText());
    assert.ok(opened.toHtml().startsWith("<") && opened.summary().sections.length > 0);
  }
  const fresh = new dc.Roller({ seed: "friday", dialect: "roll20" });
  fresh.roll(dc.Roll.restore(saved("roll")).expr);
  assert.deepEqual(
    dc.Roller.restore(saved("roller")).roll("9d20>10").dice,
    fresh.roll("9d20>10").dice,
  );
});
