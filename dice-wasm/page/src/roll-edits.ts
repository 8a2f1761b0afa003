// What the buttons of the roll tab do to its notation.

const MODES = { advantage: "kh1", disadvantage: "kl1" };
export type Mode = keyof typeof MODES;

/** The dice; any word for advantage after them; and any comment. */
function parts(notation: string): [string, string, string] {
  const [, dice = "", word = "", comment = ""] =
    /^(.*?)(?:\s+(adv(?:antage)?|dis(?:advantage)?))?\s*(#.*)?$/is.exec(notation) ?? [];
  return [dice.trim(), word, comment];
}

function joined(...all: string[]): string {
  return all.filter(Boolean).join(" ");
}

/** One more such die: `1d6` becomes `2d6`, and `1d8` becomes `1d8 + 1d6`. */
export function withDie(notation: string, sides: number): string {
  const [dice, word, comment] = parts(notation);
  const last = new RegExp(`(^|\\+\\s*)(\\d+)d${sides}$`);
  const oneMore = (_: string, before: string, count: string): string =>
    `${before}${Number(count) + 1}d${sides}`;
  if (last.test(dice)) return joined(dice.replace(last, oneMore), word, comment);
  return joined(dice, /(^|[-+*/(,])$/.test(dice) ? "" : "+", `1d${sides}`, word, comment);
}

/** Two d20 in place of the first, or one again if it has that mode already. */
export function withMode(notation: string, mode: Mode): string {
  const [typed, word, comment] = parts(notation);
  const [dice, d20] = [typed || "1d20", /\b(2d20k[hl]1?|1?d20)\b/i];
  const found = d20.exec(dice)?.[0].toLowerCase();
  if (!found) throw new Error(`There is no lone d20 here to roll with ${mode}.`);
  const hasIt = word
    ? mode.startsWith(word.toLowerCase())
    : found.includes(MODES[mode].slice(0, 2));
  return joined(dice.replace(d20, hasIt ? "1d20" : `2d20${MODES[mode]}`), comment);
}
