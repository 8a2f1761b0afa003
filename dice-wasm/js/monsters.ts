// The monsters of the SRDs. A dozen are in the module, and the rest in two files beside it.

import { type Build, keysOf } from "./builds.js";
import { known, optionalCount, string } from "./convert.js";
import { ask, shelf } from "./held.js";
import { failure } from "./host.js";

/** @internal */
export const FILES = [
  [2014, new URL("./monsters-2014.toml", import.meta.url)],
  [2024, new URL("./monsters-2024.toml", import.meta.url)],
] as const;

/** @internal */
export function supply(edition: number, text: string): void {
  ask("supply_monsters", { edition, text });
}

let loading: Promise<unknown> | undefined;
let isReadAtOnce = false;

/** @internal */
export function readMonstersWith(read: (file: URL) => string): void {
  isReadAtOnce = true;
  shelf.fill = () => {
    delete shelf.fill;
    for (const [edition, file] of FILES) supply(edition, read(file));
  };
}

/**
 * Fetches all the monsters, which a browser needs for any but the commonest dozen. Node reads them unasked.
 * @example
 * assert.ok(dc.loadMonsters() instanceof Promise);
 */
export async function loadMonsters(): Promise<void> {
  const fetched = async ([edition, file]: (typeof FILES)[number]): Promise<void> => {
    const response = await fetch(file);
    if (!response.ok)
      throw failure(`the monsters could not be fetched: ${response.status}`, "system");
    supply(edition, await response.text());
  };
  if (isReadAtOnce) return;
  await (loading ??= Promise.all(FILES.map(fetched))).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
}

export interface EditionOptions {
  /** 2024, unless it is 2014. */
  edition?: number;
}

/**
 * Gives one of the `monsters` by name, or reads a pasted stat block. `Build.notes` names all that
 * is left out. An area reaches as many as its size says, unless `area` is given.
 * @example
 * assert.equal(dc.monster("ogre").defences.hp, 68);
 * assert.equal(dc.monster("Orc", { edition: 2014 }).xp, 100);
 */
export function monster(text: string, options: EditionOptions & { area?: number } = {}): Build {
  const { area, edition } = known(options, "area", "edition");
  const counts = { area: optionalCount("area", area), edition: optionalCount("edition", edition) };
  return keysOf("monster", { text: string("text", text), ...counts });
}

/**
 * The monsters of an edition, by name. In a browser it has only a dozen until `loadMonsters` is done.
 * @example
 * assert.equal(dc.monsters().troll.name, "Troll");
 */
export function monsters(options: EditionOptions = {}): Record<string, Build> {
  const edition = optionalCount("edition", known(options, "edition").edition) ?? 2024;
  shelf.fill?.();
  const names = ask("monsters", { edition }) as string[];
  return Object.fromEntries(names.map((name) => [name, monster(name, { edition })]));
}
