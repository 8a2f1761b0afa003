// The controls of the damage tab. `redraw` is for a change that adds or removes controls.

import {
  Build,
  type Target,
  features,
  loadMonsters,
  monsters,
  needsMonsters,
  presets,
} from "dice-core";

import {
  type AttackInputs,
  type BuildInputs,
  type DamageInputs,
  monsterOf,
  nameOf,
  readBuild,
  usualAttack,
  usualBuild,
} from "./damage-inputs.js";
import { type Child, box, button, card, el, folded, remark } from "./dom.js";
import { choice, filePicker, lines, text, toggle } from "./fields.js";

export interface Form {
  inputs: DamageInputs;
  redraw: () => void;
  /** Shows what `action` throws. */
  attempt: (action: () => unknown) => void;
  save: (build: BuildInputs) => void;
}

const FEATURES = features();
const PRESETS = presets();
const SOURCES = {
  form: "My own attacks",
  file: "A build file",
  ...Object.fromEntries(Object.entries(PRESETS).map(([key, { name }]) => [key, String(name)])),
};
const FEATURE_TITLES = {
  "": "Choose one…",
  ...Object.fromEntries(
    Object.values(FEATURES)
      .sort((a, b) => a.title.localeCompare(b.title))
      .map(({ name, title, edition }) => [name, `${title} (${edition})`]),
  ),
};

function onChange(field: HTMLElement, action: () => void): HTMLElement {
  field.addEventListener("input", action);
  return field;
}

function remover<T>(list: T[], item: T, what: string, { redraw }: Form): HTMLElement {
  const remove = (): void => {
    list.splice(list.indexOf(item), 1);
    redraw();
  };
  return button("Remove", remove, `Remove ${what}`);
}

function attackFields(own: AttackInputs, all: AttackInputs[], form: Form): HTMLElement {
  const name = `Attack ${all.indexOf(own) + 1}`;
  const modes = {
    normal: "Normal",
    advantage: "Advantage",
    disadvantage: "Disadvantage",
    mix: "A mix",
  };
  return el(
    "fieldset",
    {},
    el("legend", {}, name),
    box(
      "fields",
      text("Attack bonus", own, "toHit"),
      text("Number of attacks", own, "count"),
      onChange(choice("Roll", own, "mode", modes), form.redraw),
      own.mode === "mix" && text("Advantage, %", own, "advantage"),
      own.mode === "mix" && text("Disadvantage, %", own, "disadvantage"),
      text("Weapon dice", own, "dice"),
      text("Flat bonus", own, "flat"),
      text("Extra dice", own, "extra", "none"),
      text("Crit on at least", own, "critRange"),
      choice("Reroll damage", own, "reroll", { 0: "Never", 1: "1s", 2: "1s and 2s" }),
      all.length > 1 && remover(all, own, name, form),
    ),
  );
}

function ownAttacks(own: BuildInputs, form: Form): Child[] {
  const add = (): void => {
    own.attacks.push(usualAttack());
    form.redraw();
  };
  return [
    ...own.attacks.map((attack) => attackFields(attack, own.attacks, form)),
    box("buttons", button("Add an attack", add)),
    box(
      "fields",
      text("Once-a-turn damage", own, "once", "such as 3d6"),
      choice("Use it", own, "oncePolicy", {
        optimal: "Optimally",
        first_hit: "On the first hit",
        crit_only: "Only on a crit",
      }),
    ),
    folded(
      "Table rules",
      toggle("A natural 1 always misses", own.rulings, "nat1_misses"),
      toggle("A natural 20 always hits", own.rulings, "nat20_hits"),
      toggle("A wider crit range ignores AC", own.rulings, "crit_range_hits"),
      toggle("A crit doubles flat bonuses", own.rulings, "crit_doubles_flat"),
    ),
  ];
}

function featureFields(
  own: Record<string, string>,
  all: Record<string, string>[],
  form: Form,
): HTMLElement {
  const { title = "Unknown", summary = "", params = {} } = FEATURES[own.name ?? ""] ?? {};
  const parameter = ([key, usual]: [string, string | null]): HTMLElement => {
    own[key] ??= "";
    return text(key.replaceAll("_", " "), own, key, usual ?? "needed");
  };
  const fields = box(
    "fields",
    ...Object.entries(params).map(parameter),
    remover(all, own, title, form),
  );
  return el("fieldset", {}, el("legend", {}, title), remark(summary), fields);
}

/** A lone build's file sets the target, unless a monster does. Otherwise the form's target stands. */
function open(file: string, own: BuildInputs, { inputs, redraw }: Form): void {
  const build = readBuild(file);
  const text = file.trimStart().startsWith("{") ? Build.toToml(build) : file;
  Object.assign(own, { source: "file", file: text, features: [], name: build.name ?? own.name });
  const {
    ac,
    reduction = "",
    multiplier = "",
  } = (build.target ?? {}) as Target & Record<string, string | undefined>;
  if (inputs.builds.length === 1 && !inputs.monster.trim() && (ac !== undefined || build.targets))
    Object.assign(inputs, {
      ac: `${ac ?? ""}`,
      reduction: `${reduction}`,
      multiplier: `${multiplier}`,
    });
  redraw();
}

function fileButtons(own: BuildInputs, form: Form): HTMLElement {
  const opened = ([file]: File[]): void => {
    form.attempt(async () => {
      if (file) open(await file.text(), own, form);
    });
  };
  return box(
    "buttons",
    ...filePicker("Open a file", opened),
    button("Save as a file", () => {
      form.save(own);
    }),
    form.inputs.builds.length > 1 && remover(form.inputs.builds, own, own.name, form),
  );
}

function buildCard(own: BuildInputs, form: Form): HTMLElement {
  const [preset, added] = [PRESETS[own.source], { name: "" }];
  const addFeature = (): void => {
    own.features.push(added);
    form.redraw();
  };
  return card(
    nameOf(own, form.inputs),
    box(
      "fields wide",
      onChange(choice("Start from", own, "source", SOURCES), form.redraw),
      preset && text("Level", own, "level"),
    ),
    preset && remark(String(preset.assumptions)),
    own.source === "file" && lines("Build file", own, "file", 14),
    ...(own.source === "form" ? ownAttacks(own, form) : []),
    ...own.features.map((feature) => featureFields(feature, own.features, form)),
    onChange(choice("Add a feature", added, "name", FEATURE_TITLES), addFeature),
    fileButtons(own, form),
  );
}

function targetCard({ inputs, redraw, attempt }: Form): HTMLElement {
  const ac = text("AC", inputs, "ac", "its own");
  const takeItsAc = (): void => {
    try {
      const field = ac.querySelector("input") as HTMLInputElement;
      field.value = String(Build.asTarget(monsterOf(inputs)).ac);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    } catch (error) {
      // The results say what else is wrong with it.
      if (needsMonsters(error)) attempt(() => loadMonsters().then(takeItsAc));
    }
  };
  const picked = { name: "" };
  const list = choice("Pick from the SRD", picked, "name", { "": "Choose one…" });
  const fillList = async (): Promise<void> => {
    await loadMonsters();
    const options = Object.values(monsters()).map(({ name }) => String(name));
    list
      .querySelector("select")
      ?.append(...[...new Set(options)].map((value) => el("option", { value }, value)));
  };
  const pick = (): void => {
    inputs.monster = picked.name;
    takeItsAc();
    redraw();
  };
  const pasted = folded(
    "Pick or paste a monster",
    onChange(list, pick),
    onChange(lines("A stat block, or a name such as ogre", inputs, "monster", 5), takeItsAc),
  );
  pasted.addEventListener(
    "toggle",
    () => {
      attempt(fillList);
    },
    { once: true },
  );
  pasted.open = inputs.monster !== "";
  return card(
    "Target",
    box(
      "fields",
      ac,
      text("Reduction", inputs, "reduction", "0"),
      text("Then multiplier", inputs, "multiplier", "1"),
    ),
    pasted,
  );
}

export function damageForm(form: Form): Child[] {
  const { builds } = form.inputs;
  const compare = (): void => {
    const name = builds[0]?.name === "Build B" ? "Build A" : "Build B";
    builds.push({ ...structuredClone(builds[0] ?? usualBuild(name)), name });
    form.redraw();
  };
  return [
    targetCard(form),
    ...builds.map((own) => buildCard(own, form)),
    builds.length < 2 && button("Compare with another build", compare),
  ];
}
