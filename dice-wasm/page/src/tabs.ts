// The tabs. Each is made when it is first opened, so that none slows another.

import { isCutShort, recall, remember } from "./address.js";
import { damageTab } from "./damage.js";
import { el, fill, notes } from "./dom.js";
import { encounterTab } from "./encounter.js";
import { oddsTab } from "./odds.js";
import { rollTab } from "./roll.js";

const MAKERS = { Roll: rollTab, Damage: damageTab, Odds: oddsTab, Encounter: encounterTab };

const tabs = Object.entries(MAKERS).map(([name, make]) => {
  const onclick = (): void => {
    open(name);
  };
  const tab = el("button", { role: "tab", id: `tab-${name}`, onclick }, name);
  const panel = el("div", { role: "tabpanel", id: `panel-${name}` });
  tab.setAttribute("aria-controls", panel.id);
  panel.setAttribute("aria-labelledby", tab.id);
  return { name, tab, panel, make };
});

function open(wanted: string): void {
  for (const { name, tab, panel, make } of tabs) {
    tab.ariaSelected = String(name === wanted);
    tab.tabIndex = name === wanted ? 0 : -1;
    panel.hidden = name !== wanted;
    if (name === wanted && !panel.hasChildNodes()) panel.append(make());
  }
  remember("tab", wanted);
}

tabs.forEach(({ tab }, index) => {
  tab.onkeydown = ({ key }) => {
    const place = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[key];
    const next = place === undefined ? undefined : tabs.at(place % tabs.length)?.tab;
    next?.focus();
    next?.click();
  };
});

const CUT_SHORT =
  "This link was cut short, so some of what is shown may be the page's own example. Ask for the whole link.";

document.querySelector("[role=tablist]")?.append(...tabs.map(({ tab }) => tab));
fill(
  document.querySelector("main") as HTMLElement,
  isCutShort && notes([CUT_SHORT]),
  ...tabs.map(({ panel }) => panel),
);
const last = recall("tab", "Roll");
open(Object.hasOwn(MAKERS, last) ? last : "Roll");
