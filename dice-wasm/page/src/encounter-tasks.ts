// The worker's tasks for the encounter tab.

import * as dc from "dice-core";

import { messageOf } from "./dom.js";
import {
  type EncounterInputs,
  characterOf,
  dayOf,
  enemiesOf,
  keysOf,
  monsterOf,
  partyOf,
  sidesOf,
} from "./encounter-inputs.js";

export interface Listing {
  /** What `creature` takes. */
  key: string;
  name: string;
  challenge: string;
  type: string;
}

export async function catalogue(edition: string): Promise<Listing[]> {
  await dc.loadMonsters();
  const all = Object.entries(dc.monsters({ edition: Number(edition) })).filter(
    ([key]) => `${key} ${edition}` !== "goblin 2024",
  );
  return all.map(([key, { name, challenge, defences }]) => ({
    key: edition === "2024" ? key : `${key} ${edition}`,
    name: String(name),
    challenge: (challenge as string | undefined) ?? "",
    type: (defences as { type?: string }).type ?? "",
  }));
}

export interface Summary {
  name: string;
  line: string;
  /** What could not be read, or the error. */
  notes: string[];
  /** All that was understood. */
  html: string;
}

function summaryOf(make: () => dc.Build): Summary {
  try {
    const build = make();
    const { ac, hp } = dc.Build.asTarget(build) as Record<string, number | undefined>;
    const challenge = build.challenge ? `, CR ${build.challenge as string}` : "";
    const notes = ((build.left_out ?? []) as string[]).map((what) => `Left out: ${what}`);
    return {
      name: (build.name as string | undefined) ?? "",
      line: `AC ${ac ?? "?"}, ${hp ?? "?"} hp${challenge}`,
      notes,
      html: dc.Build.toHtml(build),
    };
  } catch (error) {
    if (dc.needsMonsters(error)) throw error;
    return { name: "", line: "", notes: [messageOf(error)], html: "" };
  }
}

export interface Outline {
  party: Summary[];
  fights: { label: string; enemies: Summary[] }[];
}

/** All that needs no fight to be played. */
export function outline(inputs: EncounterInputs): Outline {
  const labelOf = (place: number): string => {
    try {
      return new dc.Encounter(sidesOf(inputs, place)).difficulty.toText();
    } catch {
      // The verdict says what is wrong.
      return "";
    }
  };
  return {
    party: inputs.party.map((own) => summaryOf(() => characterOf(own))),
    fights: inputs.fights.map(({ enemies }, place) => ({
      enemies: enemies.map((own) => summaryOf(() => monsterOf(own))),
      label: labelOf(place),
    })),
  };
}

export interface Chances {
  win: number;
  drops: number;
  dies: number;
}

export interface Verdict extends Chances {
  trials: number;
  party: { name: string; drops: number; dies: number }[];
  /** Of a day, each fight given that it is reached. */
  fights: (Chances & { reached: number })[];
  missing: string[];
  html: string;
}

function chancesOf(odds: Pick<dc.EncounterOdds, "win" | "anyoneDrops" | "anyoneDies">): Chances {
  return { win: +odds.win, drops: +odds.anyoneDrops, dies: +odds.anyoneDies };
}

export function verdict({ inputs, trials }: { inputs: EncounterInputs; trials: number }): Verdict {
  const odds = (
    inputs.fights.length > 1 ? new dc.Day(dayOf(inputs)) : new dc.Encounter(sidesOf(inputs, 0))
  ).simulate(trials);
  const fights = odds instanceof dc.DayOdds ? odds.fights : [];
  return {
    ...chancesOf(odds),
    trials,
    party: odds.creatures
      .filter(({ isEnemy }) => !isEnemy)
      .map(({ name, drops, dies }) => ({ name, drops: +drops, dies: +dies })),
    fights: fights.map((fight) => ({ ...chancesOf(fight), reached: (fight.trials ?? 0) / trials })),
    missing: odds.missing,
    html: odds.toHtml(),
  };
}

const OTHER_ASSUMPTIONS: [string, Partial<EncounterInputs>][] = [
  ["as stated", {}],
  ["everyone stands close", { spread: "close" }],
  ["everyone stands wide apart", { spread: "wide" }],
  ["the enemies pick the best targets", { focus: "best" }],
  ["the enemies go for the weakest", { focus: "weakest" }],
  ["the party is always surprised", { surprised: "party" }],
  ["the enemies are always surprised", { surprised: "enemies" }],
];

export type Range = (Chances & { assumption: string })[];

/** The chances under each other assumption. */
export function range({ inputs, trials }: { inputs: EncounterInputs; trials: number }): Range {
  if (inputs.fights.length === 1)
    return new dc.Encounter(sidesOf(inputs, 0))
      .whatIf(trials)
      .rows.map((row) => ({ assumption: row.assumption, ...chancesOf(row) }));
  return OTHER_ASSUMPTIONS.map(([assumption, change]) => ({
    assumption,
    ...chancesOf(new dc.Day(dayOf({ ...inputs, ...change })).simulate(trials)),
  }));
}

export function replay({
  inputs,
  fight,
  seed,
}: {
  inputs: EncounterInputs;
  fight: number;
  seed: number;
}): string {
  return new dc.Encounter(sidesOf(inputs, fight)).replay(seed).toHtml();
}

/** The most of one enemy, beside the fight's others, for a rested party. */
export function howMany({
  inputs,
  fight,
  place,
}: {
  inputs: EncounterInputs;
  fight: number;
  place: number;
}): number {
  const risk = Number(inputs.risk.replace("%", "").replace(",", "."));
  if (!inputs.risk.trim() || !(risk >= 0 && risk <= 100))
    throw new Error("The risk of a death is a number from 0 to 100.");
  const all = inputs.fights[fight]?.enemies ?? [];
  const keys = { ...keysOf(inputs), enemies: enemiesOf(all.filter((_, index) => index !== place)) };
  const [own] = all.slice(place, place + 1).map(monsterOf);
  return dc.howMany(partyOf(inputs), own ?? "", { anyoneDies: risk / 100, trials: 1000, keys });
}
