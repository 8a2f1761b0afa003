// What the encounter form holds, and the keys that it stands for.

import { Build, type Creature, type DayKeys, type Sides, creature, monster } from "dice-core";

/** A class at a level; or, with no class, a character that came from a file. */
export function character(className: string, level: string, build = "") {
  return { className, level, build };
}

/** A name from the SRD; or, with no name, a pasted block. */
export function enemy(name: string, count: string, block = "") {
  return { name, count, block };
}

export function usualInputs() {
  return {
    party: ["fighter", "cleric", "rogue", "wizard"].map((name) => character(name, "3")),
    fights: [{ restBefore: false, enemies: [enemy("ogre", "1"), enemy("goblin_warrior", "8")] }],
    edition: "2024",
    surprised: "",
    spread: "normal",
    focus: "random",
    risk: "5",
  };
}

export type Character = ReturnType<typeof character>;
export type Enemy = ReturnType<typeof enemy>;
export type EncounterInputs = ReturnType<typeof usualInputs>;
export type FightInputs = EncounterInputs["fights"][number];

function whole(label: string, typed: string, most: number): number {
  const value = Number(typed);
  if (Number.isInteger(value) && value >= 1 && value <= most) return value;
  throw new Error(`${label} is a whole number from 1 to ${most}.`);
}

export function characterOf({ className, level, build }: Character): Build {
  return className
    ? creature(`${className} ${whole("A level", level, 20)}`)
    : Build.fromJson(build);
}

export function monsterOf({ name, block }: Enemy): Build {
  if (!name && !block.trim()) throw new Error("Paste a stat block, or remove its box.");
  return name
    ? creature(name)
    : block.trimStart().startsWith("{")
      ? Build.read(block)
      : monster(block);
}

export function enemiesOf(enemies: Enemy[]): Creature[] {
  return enemies.map((own) => ({
    ...monsterOf(own),
    count: whole("The number of a monster", own.count, 200),
  }));
}

export function keysOf(inputs: EncounterInputs): Omit<Sides, "party" | "enemies"> {
  const { surprised, spread, focus } = inputs;
  return { surprised: surprised || undefined, spread, focus: { enemies: focus } } as Omit<
    Sides,
    "party" | "enemies"
  >;
}

export function partyOf({ party }: EncounterInputs): Creature[] {
  if (party.length === 0) throw new Error("Add someone to the party.");
  return party.map(characterOf);
}

export function sidesOf(inputs: EncounterInputs, place: number): Sides {
  const enemies = enemiesOf(inputs.fights[place]?.enemies ?? []);
  if (enemies.length === 0)
    throw new Error(`Add an enemy${inputs.fights.length > 1 ? ` to fight ${place + 1}` : ""}.`);
  return { party: partyOf(inputs), enemies, ...keysOf(inputs) };
}

export function dayOf(inputs: EncounterInputs): DayKeys {
  const steps = ({ restBefore }: FightInputs, place: number): DayKeys["fights"] => {
    const fight = { ...sidesOf(inputs, place), party: undefined };
    return restBefore && place > 0 ? ["short_rest", fight] : [fight];
  };
  return { party: partyOf(inputs), fights: inputs.fights.flatMap(steps) };
}
