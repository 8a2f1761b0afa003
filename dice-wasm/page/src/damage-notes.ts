// What a user should know about the target that a build faces.

import { Build, type Target } from "dice-core";

import {
  type BuildInputs,
  type DamageInputs,
  buildOf,
  monsterOf,
  readBuild,
} from "./damage-inputs.js";

function targetOf(build: Build): Target {
  return ((Array.isArray(build.targets) ? build.targets[0] : build.target) ?? {}) as Target;
}

/** The target as the core spells it, so that 15 and "15" compare alike. */
function spelling(target: Target, key: string): string {
  return JSON.stringify(target[key] ?? "", (_, value: unknown) =>
    typeof value === "number" ? String(value) : value,
  );
}

export function targetNotes(own: BuildInputs, inputs: DamageInputs): string[] {
  const target = targetOf(buildOf(own, inputs));
  const differences = (other: Target, keys: string[]): string[] =>
    keys.filter((key) => spelling(target, key) !== spelling(other, key));
  const notes = inputs.monster.trim()
    ? Build.notes(monsterOf(inputs)).map((note) => `The target, ${note}`)
    : [];
  if (own.source === "file") {
    const stated = targetOf(readBuild(own.file));
    const replaced = differences(stated, Object.keys(stated));
    if (replaced.length > 0)
      notes.push(`The Target above replaces the file's own ${replaced.join(", ")}.`);
  }
  for (const other of inputs.builds.filter((other) => other !== own)) {
    const theirs = targetOf(buildOf(other, inputs));
    const unlike = differences(theirs, Object.keys({ ...target, ...theirs }));
    if (unlike.length > 0)
      notes.push(
        `The two builds face targets that differ in ${unlike.join(", ")}. Name a monster to give both the same.`,
      );
  }
  return notes;
}
