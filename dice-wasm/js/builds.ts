// Builds are plain objects with the keys of the build file.

import { string } from "./convert.js";
import { BuildMethods } from "./generated/methods.js";
import type { FeatureInfo } from "./generated/records.js";
import { type Keywords, ask, wrappers } from "./held.js";

export type Build = Record<string, unknown>;
/** The keys of `[target]`, or a build whose `defences` stand for them. */
export type Target = Record<string, unknown>;

/** @internal */
export class HeldBuild extends BuildMethods {}
wrappers.Build = (handle): HeldBuild => new HeldBuild(handle);

/** @internal */
export function held(build: Build): HeldBuild {
  return ask("build", { keys: build }) as HeldBuild;
}

/** @internal */
export function keysOf(name: string, keywords: Keywords): Build {
  return (ask(name, keywords) as HeldBuild).call("keys") as Build;
}

/**
 * Reads and writes builds.
 * @example
 * const fighter = { ...dc.Build.preset("fighter_2024"), level: 5 };
 * assert.equal(dc.Build.fromToml(dc.Build.toToml(fighter)).level, 5);
 */
export const Build = {
  /** An error names the key and the line. */
  fromToml: (text: string): Build => keysOf("build_from_toml", { text: string("text", text) }),
  fromJson: (text: string): Build => keysOf("build_from_json", { text: string("text", text) }),
  /** Reads the text of a build file, a stat block, a Foundry actor or a D&D Beyond character. */
  read: (text: string): Build => keysOf("read", { text: string("text", text) }),
  /** Likewise for a file that holds several. `faults` has a message for each that could not be read. */
  readAll: (text: string): { builds: Build[]; faults: string[] } =>
    ask("read_all", { text: string("text", text) }) as { builds: Build[]; faults: string[] },
  /** Its numbers as lines of text, and for a sheet where each comes from. */
  toText: (build: Build): string => held(build).toText(),
  /** The same as a fragment of HTML. Users' text is escaped. */
  toHtml: (build: Build): string => held(build).toHtml(),
  /** One of the `presets`. Its key `assumptions` says what it takes for granted. */
  preset: (name: string): Build => keysOf("preset", { name: string("name", name) }),
  toToml: (build: Build): string => held(build).call("to_toml") as string,
  /** Its defences, for another build to attack. */
  asTarget: (build: Build): Target => held(build).call("as_target") as Target,
  /** What in it has a meaning, though perhaps not the one that was meant. */
  notes: (build: Build): string[] => held(build).call("notes") as string[],
};

/**
 * Ready builds for levels 1 to 20, by name.
 * @example
 * assert.equal(dc.presets().fighter_2024.name, "Fighter");
 */
export function presets(): Record<string, Build> {
  return Object.fromEntries((ask("presets") as string[]).map((name) => [name, Build.preset(name)]));
}

/**
 * The named features that a build can list, by name.
 * @example
 * assert.deepEqual(dc.features().graze.params, { modifier: null });
 */
export function features(): Record<string, FeatureInfo> {
  return Object.fromEntries((ask("features") as FeatureInfo[]).map((info) => [info.name, info]));
}
