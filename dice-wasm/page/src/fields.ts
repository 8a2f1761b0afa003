// Labelled controls, each tied to one key of an object. Their `input` events bubble to the tab.

import { button, el } from "./dom.js";

type Texts<Key extends string> = Record<Key, string>;

const PLAIN = { spellcheck: false, autocapitalize: "off", autocomplete: "off" } as const;

let controls = 0;

function labelled<Key extends string>(
  label: string,
  state: Texts<Key>,
  key: Key,
  control: HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement,
): HTMLElement {
  control.id = `field-${++controls}`;
  control.value = state[key];
  control.addEventListener("input", () => (state[key] = control.value));
  return el("div", { className: "field" }, el("label", { htmlFor: control.id }, label), control);
}

export function text<Key extends string>(
  label: string,
  state: NoInfer<Texts<Key>>,
  key: Key,
  placeholder = "",
): HTMLElement {
  return labelled(label, state, key, el("input", { placeholder, ...PLAIN }));
}

export function lines<Key extends string>(
  label: string,
  state: NoInfer<Texts<Key>>,
  key: Key,
  rows: number,
): HTMLElement {
  return labelled(label, state, key, el("textarea", { rows, ...PLAIN }));
}

/** `options` has the words for each value. */
export function choice<Key extends string>(
  label: string,
  state: NoInfer<Texts<Key>>,
  key: Key,
  options: Record<string, string>,
): HTMLElement {
  const items = Object.entries(options).map(([value, words]) => el("option", { value }, words));
  return labelled(label, state, key, el("select", {}, ...items));
}

export function toggle<Key extends string>(
  label: string,
  state: NoInfer<Record<Key, boolean>>,
  key: Key,
): HTMLElement {
  const input = el("input", { type: "checkbox", checked: state[key] });
  input.addEventListener("input", () => (state[key] = input.checked));
  return el("label", { className: "toggle" }, input, label);
}

/** A button that asks for files. */
export function filePicker(
  label: string,
  opened: (files: File[]) => void,
  multiple = false,
): HTMLElement[] {
  const picker = el("input", { type: "file", hidden: true, multiple });
  picker.oninput = (event) => {
    event.stopPropagation();
  };
  picker.onchange = () => {
    opened([...(picker.files ?? [])]);
    picker.value = "";
  };
  return [
    picker,
    button(label, () => {
      picker.click();
    }),
  ];
}

/** Draws controls anew, and keeps the keyboard's place among them. */
export function keepingFocus(controls: HTMLElement, draw: () => void): void {
  const focusable = (): HTMLElement[] => [
    ...controls.querySelectorAll<HTMLElement>("input:not([hidden]), select, textarea, button"),
  ];
  const focused = focusable().indexOf(document.activeElement as HTMLElement);
  draw();
  if (focused >= 0)
    focusable()
      .slice(0, focused + 1)
      .at(-1)
      ?.focus();
}
