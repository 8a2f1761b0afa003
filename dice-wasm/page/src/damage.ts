// The damage tab: the form, and what it comes to.

import { recall, remember } from "./address.js";
import { chances, chart } from "./chart.js";
import { damageForm } from "./damage-form.js";
import { usualInputs } from "./damage-inputs.js";
import {
  type Child,
  box,
  card,
  el,
  errorBox,
  fill,
  folded,
  messageOf,
  notes,
  percent,
  remark,
  table,
} from "./dom.js";
import { Runner, onPause } from "./runner.js";
import type { Damage, DamageChart } from "./tasks.js";

function stat(name: string, value: string): HTMLElement {
  return el("div", {}, el("dt", {}, name), el("dd", {}, value));
}

function resultCard({
  name,
  rounds,
  perRound,
  oneAttack,
  attacks,
  play,
  notes: sentences,
}: Damage): HTMLElement {
  const turn = rounds === 1 ? "Mean of the turn" : `Mean of a round, over ${rounds}`;
  const rows = attacks.map((own) => [own.name, ...[own.miss, own.hit, own.crit].map(percent)]);
  return card(
    name,
    el(
      "dl",
      { className: "stats" },
      stat(turn, perRound.rounded),
      oneAttack && stat("Mean of one attack", oneAttack.rounded),
      attacks[0] && stat("Chance to hit", percent(attacks[0].lands)),
    ),
    notes(sentences),
    table(["Attack", "Miss", "Hit", "Crit"], rows),
    folded(
      "Exact fractions",
      remark(`${turn}: ${perRound.exact}`),
      oneAttack && remark(`Mean of one attack: ${oneAttack.exact}`),
    ),
    el("h3", {}, "Best play"),
    play.length > 0
      ? el("ul", {}, ...play.map((sentence) => el("li", {}, sentence)))
      : remark("There is no choice to make."),
  );
}

function chartCards(builds: DamageChart[]): Child[] {
  const totals = builds.map(({ name, rows }) => ({
    name,
    points: rows.map((row) => [row.low, row.exactly] as const),
  }));
  const spans = builds
    .filter(({ rounds }) => rounds > 1)
    .map(({ name, rounds }) => remark(`${name} is totalled over its ${rounds} rounds.`));
  const means = builds.map(({ name, byAc }) => ({ name, points: byAc }));
  const rows = (builds[0]?.byAc ?? []).map(([ac], index) => [
    String(ac),
    ...builds.map(({ byAc }) => byAc[index]?.[1].toFixed(2) ?? ""),
  ]);
  return [
    card("Chance of each total", chances("total damage", totals), ...spans),
    card(
      "Mean damage of a round, by AC",
      chart({ x: "AC", y: "damage", lines: means }),
      folded("As a table", table(["AC", ...builds.map(({ name }) => name)], rows)),
    ),
  ];
}

export function damageTab(): HTMLElement {
  const inputs = recall("damage", usualInputs());
  const [controls, results, charts, errors, runner] = [
    box("stack"),
    box("stack"),
    box("stack"),
    errorBox(),
    new Runner(),
  ];
  const glance = el("p", { className: "glance", ariaHidden: "true" });
  results.ariaLive = "polite";

  const solve = onPause(async () => {
    fill(glance, "No result yet; see below the form.");
    const found = await runner.run("damage", inputs);
    fill(
      glance,
      found.map(({ name, perRound }) => `${name}: ${perRound.rounded} a round`).join(" · "),
    );
    fill(results, ...found.map(resultCard)).classList.remove("stale");
    errors.textContent = "";
    fill(charts, ...chartCards(await runner.run("damageCharts", inputs))).classList.remove("stale");
  }, errors);
  const update = (): void => {
    for (const old of [results, charts]) old.classList.add("stale");
    solve();
  };
  const changed = (): void => {
    remember("damage", inputs);
    update();
  };
  const attempt = (action: () => unknown): void => {
    void Promise.resolve()
      .then(action)
      .catch((error: unknown) => (errors.textContent = messageOf(error)));
  };
  const draw = (): void => {
    const focusable = (): HTMLElement[] => [
      ...controls.querySelectorAll<HTMLElement>("input, select, textarea, button"),
    ];
    const focused = focusable().indexOf(document.activeElement as HTMLElement);
    fill(
      controls,
      ...damageForm({
        inputs,
        attempt,
        redraw: () => {
          draw();
          changed();
        },
      }),
    );
    focusable()[focused]?.focus();
  };

  controls.addEventListener("input", changed);
  draw();
  update();
  return box(
    "",
    glance,
    box("columns", controls, box("stack", runner.status, errors, results, charts)),
  );
}
