// The damage tab: the form, and what it comes to.

import { recall, remember } from "./address.js";
import { chances, chart } from "./chart.js";
import { damageForm } from "./damage-form.js";
import { type BuildInputs, usualInputs } from "./damage-inputs.js";
import type { Damage, DamageChart } from "./damage-tasks.js";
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
  stat,
  download,
  table,
} from "./dom.js";
import { keepingFocus } from "./fields.js";
import { Job } from "./job.js";
import { Runner } from "./runner.js";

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
  const [controls, results, charts, errors, saver] = [
    box("stack"),
    box("stack"),
    box("stack"),
    errorBox(),
    new Runner(),
  ];
  const glance = el("p", { className: "glance", ariaHidden: "true" });
  results.ariaLive = "polite";

  const job = new Job("damage", [glance, results, charts], async () => {
    const found = await job.runner.run("damage", inputs);
    job.show(
      glance,
      found.map(({ name, perRound }) => `${name}: ${perRound.rounded} a round`).join(" · "),
    );
    job.show(results, ...found.map(resultCard));
    job.show(charts, ...chartCards(await job.runner.run("damageCharts", inputs)));
  });
  const changed = (): void => {
    remember("damage", inputs);
    fill(errors);
    job.start();
  };
  const attempt = (action: () => unknown): void => {
    void Promise.resolve()
      .then(action)
      .catch((error: unknown) => {
        fill(errors, messageOf(error)).scrollIntoView({ block: "nearest" });
      });
  };
  const save = (own: BuildInputs): void => {
    attempt(async () => {
      download(
        "build.toml",
        await saver.run("buildFile", { inputs, index: inputs.builds.indexOf(own) }),
      );
    });
  };
  const draw = (): void => {
    keepingFocus(controls, () => fill(controls, ...damageForm({ inputs, attempt, save, redraw })));
  };
  const redraw = (): void => {
    draw();
    changed();
  };

  controls.addEventListener("input", changed);
  draw();
  job.open();
  return box(
    "",
    glance,
    box("columns", controls, box("stack", errors, job.element, results, charts)),
  );
}
