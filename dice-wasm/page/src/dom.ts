// Small builders of elements. A string always becomes text, never markup.

export type Child = Node | string | false | null | undefined;

export function fill<T extends Element>(parent: T, ...children: Child[]): T {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
  return parent;
}

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return Object.assign(fill(document.createElement(tag), ...children), properties);
}

export function box(className: string, ...children: Child[]): HTMLDivElement {
  return el("div", { className }, ...children);
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return el("section", { className: "card" }, el("h2", {}, title), ...children);
}

export function folded(title: string, ...children: Child[]): HTMLDetailsElement {
  return el("details", {}, el("summary", {}, title), ...children);
}

export function button(
  text: string,
  onclick: () => void,
  ariaLabel: string | null = null,
): HTMLButtonElement {
  return el("button", { type: "button", onclick, ariaLabel }, text);
}

export function remark(text: string): HTMLElement {
  return el("p", { className: "remark" }, text);
}

export function stat(name: string, value: string, ...more: Child[]): HTMLElement {
  return el("div", {}, el("dt", {}, name), el("dd", {}, value, ...more));
}

export function notes(sentences: string[]): Child {
  return (
    sentences.length > 0 &&
    el("ul", { className: "notes" }, ...sentences.map((text) => el("li", {}, text)))
  );
}

/** Keeps its spaces, so that a caret stands under the fault. */
export function errorBox(): HTMLElement {
  return el("pre", { className: "error", role: "alert" });
}

export function table(columns: string[], rows: string[][]): HTMLElement {
  const head = el("tr", {}, ...columns.map((name) => el("th", { scope: "col" }, name)));
  const body = rows.map((row) => el("tr", {}, ...row.map((cell) => el("td", {}, cell))));
  return el(
    "div",
    { className: "scrolls", tabIndex: 0 },
    el("table", {}, el("thead", {}, head), el("tbody", {}, ...body)),
  );
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text]));
  el("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function percent(chance: number): string {
  const rounded = Number((100 * chance).toFixed(2));
  if (rounded === 0 && chance > 0) return "<0.01%";
  return rounded === 100 && chance < 1 ? ">99.99%" : `${rounded}%`;
}
