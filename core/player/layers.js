/** Parts of the picture that can be switched off, so that it can be built up. */

import { say } from "./messages.js";
import { element } from "./util.js";

/** @import {Layer, Mark, Scene} from "./types.js" */

/** @type {Record<string, string>} Links carry these names, so they are the same in every language. */
const NAMES = { mle: "MLE", map: "MAP", truth: "true value", ink: "other marks", quiet: "guides", miss: "misses" };

/** @type {Record<string, () => string>} */
const TITLES = {
  prior: () => say("prior"),
  likelihood: () => say("likelihood"),
  posterior: () => say("posterior"),
  evidence: () => say("evidence"),
  interval: () => say("interval"),
  trail: () => say("trail"),
  grid: () => say("grid"),
  MLE: () => say("MLE"),
  MAP: () => say("MAP"),
  "true value": () => say("true value"),
  "other marks": () => say("other marks"),
  guides: () => say("guides"),
  misses: () => say("misses"),
};

/** @type {(name: string) => string} A layer that has no title is one of several series. */
export const layerTitle = (name) => TITLES[name]?.() ?? say("series {number}", { number: Number(name.slice(-1)) + 1 });

/** @param {string} role */
export const layerOf = (role) => NAMES[role] ?? role;

/** @type {(mark: Mark, layer?: Layer) => string} */
export function layerName(mark, layer) {
  if (layer?.ghost && mark.cue === "belief") return "trail";
  if (layer && /belief|first/.test(mark.cue)) return layer.key;
  if (mark.kind === "span" || mark.kind === "band") return "interval";
  return layerOf(mark.role);
}

export class Layers {
  /** @param {() => void} changed */
  constructor(changed) {
    this.changed = changed;
    this.root = element("div", { class: "np-layers" });
    /** @type {Set<string>} */
    this.hidden = new Set();
    this.shown = "";
  }

  /** @param {Scene} scene @param {string[]} [hidden] What the page says is hidden, if that is news. */
  load({ panels }, hidden = [...this.hidden]) {
    /** @type {Map<string, string>} */
    const titles = new Map();
    const marks = panels.flatMap((panel) => panel.marks);
    if (marks.some(({ cue }) => /belief|first/.test(cue)))
      for (const name of ["prior", "likelihood", "posterior"]) titles.set(name, layerTitle(name));
    for (const mark of marks) {
      const name = layerName(mark);
      if (!titles.get(name)) titles.set(name, name.startsWith("series") ? mark.label : layerTitle(name));
    }
    if (marks.some(({ cue }) => cue === "belief")) titles.set("trail", layerTitle("trail"));
    if (this.shown === String([...titles]) && String(hidden) === String([...this.hidden])) return;
    this.shown = String([...titles]);
    this.hidden.clear();
    for (const name of hidden) if (titles.has(name)) this.hidden.add(name);
    this.root.replaceChildren(
      ...[...titles].map(([name, title], index) => {
        const box = element("input", { type: "checkbox" });
        box.checked = !this.hidden.has(name);
        box.onchange = () => {
          this.hidden[box.checked ? "delete" : "add"](name);
          this.changed();
        };
        return element(
          "label",
          {},
          box,
          title || layerTitle(name),
          element("kbd", { "aria-hidden": "true" }, index < 9 ? String(index + 1) : ""),
        );
      }),
    );
  }

  /** @param {number} index */
  toggle(index) {
    this.root.querySelectorAll("input")[index]?.click();
  }
}
