// The verdict, in words and bars.

import { type Child, box, card, el, folded, notes, remark, stat, table } from "./dom.js";
import type { Chances, Range, Verdict } from "./encounter-tasks.js";

const FIGURES: [keyof Chances, string][] = [
  ["win", "The party wins"],
  ["drops", "Someone drops"],
  ["dies", "Someone dies"],
];

/** Simulated fights never show that something is certain. */
export function rough(chance: number): string {
  if (chance < 0.01) return "<1%";
  return chance > 0.99 ? ">99%" : `${Math.round(100 * chance)}%`;
}

function sentence({ win, drops, dies, party, fights }: Verdict): string {
  const goal = fights.length > 0 ? "get through the day" : "win";
  const likelihoods: [number, string][] = [
    [0.99, "will almost surely"],
    [0.9, "will very likely"],
    [0.65, "will probably"],
    [0.35, "may or may not"],
    [0.05, "will probably not"],
    [0, "will almost surely not"],
  ];
  const opening = `The party ${likelihoods.find(([least]) => win >= least)?.[1] ?? ""} ${goal}.`;
  const often = (chance: number): string =>
    chance > 0.4 ? `${Math.round(10 * chance)} times in 10` : `1 time in ${Math.round(1 / chance)}`;
  const [worst] = [...party].sort((a, b) => b.dies + b.drops - a.dies - a.drops);
  const who = worst && party.length > 1 && win > 0.05 ? ` ${worst.name} is most at risk.` : "";
  if (dies >= 0.01) return `${opening} Someone dies about ${often(dies)}.${who}`;
  if (drops >= 0.01)
    return `${opening} A death is unlikely, but someone drops about ${often(drops)}.${who}`;
  return `${opening} Nobody is in real danger.`;
}

function riskBar({ name, drops, dies }: Verdict["party"][number]): HTMLElement {
  const part = (className: string, share: number): HTMLElement => {
    const element = box(className);
    element.style.width = `${100 * share}%`;
    return element;
  };
  return box(
    "risk",
    el("span", {}, name),
    el("small", {}, `drops ${rough(drops)}, dies ${rough(dies)}`),
    box("bar", part("dies", dies), part("drops", drops - dies)),
  );
}

export function verdictCards(
  verdict: Verdict,
  range: Range | undefined,
  isFinal: boolean,
): Child[] {
  const span = (key: keyof Chances): Child => {
    const all = [verdict[key], ...(range ?? []).map((row) => row[key])];
    const [least, most] = [rough(Math.min(...all)), rough(Math.max(...all))];
    return range && el("small", {}, least === most ? least : `${least} to ${most}`);
  };
  const cells = (row: Chances): string[] => FIGURES.map(([key]) => rough(row[key]));
  const columns = ["Wins", "A drop", "A death"];
  const kind = verdict.fights.length > 0 ? "days" : "fights";
  const fightRow = (fight: Verdict["fights"][number], place: number): string[] => [
    `${place + 1}`,
    rough(fight.reached),
    ...(fight.reached > 0 ? cells(fight) : ["", "", ""]),
  ];
  return [
    card(
      "Verdict",
      el("p", { className: "sentence" }, sentence(verdict)),
      el(
        "dl",
        { className: "stats" },
        ...FIGURES.map(([key, name]) => stat(name, rough(verdict[key]), span(key))),
      ),
      notes(verdict.missing.map((what) => `Left out, and could change this. ${what}.`)),
      remark(
        `From ${verdict.trials.toLocaleString("en")} simulated ${kind}${isFinal ? "" : ", and sharpening"}. The small figures are the range over other assumptions.`,
      ),
      ...verdict.party.map(riskBar),
      verdict.fights.length > 0 &&
        table(["Fight", "Reached", ...columns], verdict.fights.map(fightRow)),
      range &&
        folded(
          "Under other assumptions",
          table(
            ["If", ...columns],
            range.map((row) => [row.assumption, ...cells(row)]),
          ),
        ),
      // The core escapes every name.
      folded(
        "All the figures",
        el("div", { className: "scrolls", tabIndex: 0, innerHTML: verdict.html }),
      ),
    ),
  ];
}
