// What the damage form holds, and the build that it stands for.

import { Build, creature, monster } from "dice-core";

export function usualAttack() {
  return {
    toHit: "7",
    count: "1",
    dice: "1d6",
    flat: "4",
    extra: "",
    mode: "normal",
    advantage: "50",
    disadvantage: "0",
    critRange: "20",
    reroll: "0",
  };
}

export function usualBuild(name: string) {
  return {
    name,
    /** `form`, `file`, or the name of a preset. */
    source: "form",
    level: "5",
    file: "",
    attacks: [usualAttack()],
    once: "",
    oncePolicy: "optimal",
    /** Each has a `name`, and its parameters. */
    features: [] as Record<string, string>[],
    rulings: {
      nat1_misses: true,
      nat20_hits: true,
      crit_range_hits: true,
      crit_doubles_flat: false,
    },
  };
}

export function usualInputs() {
  return { ac: "16", reduction: "", multiplier: "", monster: "", builds: [usualBuild("Build A")] };
}

export type AttackInputs = ReturnType<typeof usualAttack>;
export type BuildInputs = ReturnType<typeof usualBuild>;
export type DamageInputs = ReturnType<typeof usualInputs>;

/** Without the fields that were left empty. The core reads numbers from text. */
function filled(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => typeof value !== "string" || value.trim()),
  );
}

function attackOf(own: AttackInputs): Record<string, unknown> {
  const share = (typed: string): string => `${typed.replace("%", "").trim() || "0"}%`;
  return filled({
    to_hit: own.toHit,
    count: own.count,
    // With the bonus first, a type after the dice covers it too.
    damage: [own.flat, own.dice].filter((part) => part.trim()).join(" + "),
    extra: own.extra,
    mode:
      own.mode === "mix"
        ? { advantage: share(own.advantage), disadvantage: share(own.disadvantage) }
        : own.mode,
    crit_range: own.critRange,
    reroll: own.reroll,
  });
}

export function readBuild(file: string): Build {
  return Build.read(file);
}

/** The monster that is named or pasted. */
export function monsterOf({ monster: text }: DamageInputs): Build {
  return /\n|\b(AC|Armou?r)\b/.test(text.trim()) ? monster(text) : creature(text.trim());
}

/** A preset goes by its class and level. Of two that would be alike, each also has its card's name. */
export function nameOf(own: BuildInputs, { builds }: DamageInputs): string {
  const plain = ({ source, level, name }: BuildInputs): string =>
    source === "form" || source === "file"
      ? name
      : `${source.replace(/^./, (first) => first.toUpperCase()).replace(/_\d+$/, "")} ${level}`;
  const isShared = builds.some((other) => other !== own && plain(other) === plain(own));
  return isShared ? `${plain(own)} (${"AB".charAt(builds.indexOf(own))})` : plain(own);
}

const LABELS: Record<string, string> = {
  to_hit: "Attack bonus",
  count: "Number of attacks",
  mode: "Roll",
  damage: "Weapon dice and flat bonus",
  extra: "Extra dice",
  crit_range: "Crit on at least",
  ac: "AC",
  reduction: "Reduction",
  multiplier: "Then multiplier",
};

/** A message of the core, with the form's label in place of the key that it starts with. */
export function withFormLabels(message: string, own: BuildInputs): string {
  const ofTarget = message.replace(
    /^target\.(ac|reduction|multiplier)/,
    (_, key: string) => `Target, ${LABELS[key] ?? key}`,
  );
  if (own.source !== "form") return ofTarget.replace(/^level\b/, "Level");
  return ofTarget
    .replace(
      /^attacks\[(\d+)\]\.(\w+)[^:]*/,
      (_, place: string, key: string) => `Attack ${Number(place) + 1}, ${LABELS[key] ?? key}`,
    )
    .replace(/^riders\[0\][^:]*/, "Once-a-turn damage")
    .replace(
      /^features\[(\d+)\]\.?/,
      (_, place: string) =>
        `${own.features[Number(place)]?.name?.replaceAll("_", " ") ?? "A feature"} `,
    );
}

function baseOf(own: BuildInputs): Build {
  if (own.source === "file") return readBuild(own.file);
  if (own.source !== "form") return { ...Build.preset(own.source), level: own.level };
  const riders = own.once.trim()
    ? [{ name: "the extra damage", damage: own.once, policy: own.oncePolicy }]
    : [];
  return { name: own.name, attacks: own.attacks.map(attackOf), riders, rulings: own.rulings };
}

export function buildOf(own: BuildInputs, inputs: DamageInputs): Build {
  const base = baseOf(own);
  const { ac, reduction, multiplier } = inputs;
  const aimed = (target: unknown): unknown => ({
    ...(target as object),
    ...filled({ ac, reduction, multiplier }),
  });
  const features = [...((base.features ?? []) as unknown[]), ...own.features.map(filled)];
  if (inputs.monster.trim())
    return {
      ...base,
      features,
      targets: undefined,
      target: aimed(Build.asTarget(monsterOf(inputs))),
    };
  return Array.isArray(base.targets)
    ? { ...base, features, targets: base.targets.map(aimed) }
    : { ...base, features, target: aimed(base.target) };
}

/** The form's first attack, made once and with nothing added. */
export function oneAttackOf(own: BuildInputs, inputs: DamageInputs): Build | undefined {
  const attacks = own.attacks.slice(0, 1).map((first) => ({ ...first, count: "1" }));
  return own.source === "form"
    ? buildOf({ ...own, attacks, once: "", features: [] }, inputs)
    : undefined;
}
