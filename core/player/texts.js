/** The words and numbers around the picture, and the data strip. */

import { layerOf } from "./layers.js";
import { say } from "./messages.js";
import { at, element, mix, setText } from "./util.js";

/** @import {Moment, Scene} from "./types.js" */

const SEEN = 40;

export class Texts {
  constructor() {
    this.title = element("h2");
    this.tale = element("p");
    this.story = element("div", { class: "np-story" }, this.title, this.tale);
    this.answer = element("p", { class: "np-answer" });
    this.headline = element("strong");
    this.equation = element("span", { class: "np-equation" });
    this.beats = element("ol", { class: "np-beats", "aria-hidden": "true" });
    this.header = element("div", { class: "np-header" }, this.headline, this.equation);
    this.table = element("table");
    this.readout = element("div", { class: "np-readout" }, this.table, this.beats);
    this.caption = element("p", { class: "np-caption" });
    this.notes = element("p", { class: "np-notes", role: "note" });
    this.strip = element("div", { class: "np-strip", "aria-hidden": "true" });
    this.spoken = element("p", { class: "np-spoken", role: "status" });
    /** @type {[HTMLElement, string[]][]} */
    this.cells = [];
    /** @type {[HTMLElement, import("./types.js").Rows][]} */
    this.bars = [];
    this.shown = "";
    this.shape = "";
  }

  /** @param {Scene} scene */
  load(scene) {
    /** @type {(tag: "span" | "td", role: string, texts: string[]) => HTMLElement} */
    const cell = (tag, role, texts) => {
      const made = element(tag, { style: `color: var(--${role})`, "data-layer": layerOf(role) });
      this.cells.push([made, texts]);
      return made;
    };
    [this.cells, this.bars, this.shown] = [[], [], ""];
    const terms = () => [...this.equation.children, ...this.table.querySelectorAll("th")];
    const focused = terms().findIndex((term) => term.matches(":focus"));
    /** @type {(made: HTMLElement, label: string) => HTMLElement} */
    const explained = (made, label) => {
      if (Object.hasOwn(scene.terms, label)) Object.assign(made, { tabIndex: 0 }).dataset.term = label;
      return made;
    };
    setText(this.title, scene.title);
    setText(this.tale, scene.story);
    [this.story.hidden, this.title.hidden] = [!scene.title && !scene.story, !scene.title];
    this.equation.replaceChildren(
      ...scene.equation.map(({ role, texts, label }) => explained(cell("span", role, texts[0]), label)),
    );
    // Sized for the longest step, so that nothing moves as it plays.
    const longest = (/** @type {string[]} */ texts) => Math.max(...texts.map(({ length }) => length));
    const letters = scene.equation.reduce(
      (sum, { texts }) => sum + longest(texts[0]) + 1,
      longest(scene.headlines) + 3,
    );
    this.header.style.setProperty("--letters", String(letters));
    const heads = scene.columns.map((name) => explained(element("th", { scope: "col" }, name), name));
    const rows = scene.readout.map(({ role, texts, label, bar }) => {
      const head = explained(element("th", { scope: "row" }, label), label);
      if (bar) this.bars.push([head.appendChild(element("i", { style: `background: var(--${role})` })), bar]);
      const cells = texts.map((column) => cell("td", role, column));
      if (cells.length === 1 && heads.length) cells[0].setAttribute("colspan", String(heads.length));
      const long = texts.some((column) => column[column.length - 1].length > 11 || column[0].length > 11);
      return element("tr", long ? { class: "np-long" } : {}, head, ...cells);
    });
    this.table.className = heads.length > 3 ? "np-columns np-wide" : heads.length ? "np-columns" : "np-list";
    this.table.replaceChildren(...(heads.length ? [element("tr", {}, element("td"), ...heads)] : []), ...rows);
    this.beats.replaceChildren(...scene.beats.map((name) => element("li", {}, name)));
    this.beats.hidden = !scene.beats.length || rows.length > 4 || heads.length > 0;
    this.readout.hidden = !rows.length;
    this.readout.tabIndex = rows.length > 8 ? 0 : -1;
    this.strip.hidden = !scene.tokens.length && (!scene.beats.length || scene.rows.length > 1);
    setText(this.notes, scene.notes.join(" "));
    /** @type {HTMLElement | undefined} */ (terms()[focused])?.focus({ preventScroll: true });
  }

  /** @param {Set<string>} layers Those switched off, whose numbers would give them away. @param {boolean} guessing */
  conceal(layers, guessing) {
    // The notes and the answer draw on all the data.
    this.notes.classList.toggle("np-concealed", guessing);
    this.answer.classList.toggle("np-concealed", layers.has("posterior"));
    for (const [cell] of this.cells) cell.classList.toggle("np-concealed", layers.has(cell.dataset.layer ?? ""));
    this.caption.classList.toggle("np-concealed", layers.has("MLE") || layers.has("MAP"));
  }

  /** @param {Scene} scene @param {number} landed */
  fillStrip({ tokens, token_kinds: kinds }, landed) {
    const first = Math.max(landed - SEEN, 0);
    const chips = tokens
      .slice(first, landed)
      .flatMap((text, i) => (text ? [element("span", { class: `np-kind${kinds[first + i] ?? 0}` }, text)] : []));
    const coming = element(
      "div",
      { class: "np-coming" },
      "· ".repeat(Math.min(tokens.slice(landed).filter(Boolean).length, 200)),
    );
    this.strip.replaceChildren(element("div", { class: "np-seen" }, ...chips), coming);
    this.newest = chips.at(-1);
  }

  /** @param {Scene} scene @param {Moment} moment @param {number} step The last whole step. */
  show(scene, moment, step, keepStrip = false) {
    const landing = moment.beat === 0 || moment.beat === 1;
    const landed = landing ? moment.step : step;
    const state = `${step} ${landed} ${moment.beat}`;
    if (this.shown !== state) {
      this.shown = state;
      setText(this.headline, at(scene.headlines, landed));
      for (const [node, texts] of this.cells)
        setText(node, at(texts, node.parentNode === this.equation ? landed : step));
      const ended = Boolean(scene.answer) && step === scene.rows.length - 1;
      setText(this.answer, ended ? scene.answer : "");
      setText(this.caption, scene.captions.length ? at(scene.captions, step) : "");
      if (!keepStrip) this.fillStrip(scene, landed);
      for (const [i, beat] of [...this.beats.children].entries()) beat.classList.toggle("np-now", i === moment.beat);
      this.header.classList.toggle("np-pending", moment.beat === 0);
      for (const stale of [this.table, this.caption]) stale.classList.toggle("np-pending", landing);
    }
    const drop = landing ? 1 - moment.land : 0;
    this.newest?.setAttribute(
      "style",
      drop ? `transform: translateY(${-drop * 1.4}em) scale(${1 + drop}); opacity: ${1 - drop}` : "",
    );
    for (const [node, shares] of this.bars) {
      node.style.transform = `scaleX(${mix(shares[moment.before][0], shares[moment.step][0], moment.flow)})`;
    }
  }

  /** @param {Scene} scene @param {number} step Said only at rest, so that playing does not flood a screen reader. */
  speak(scene, step) {
    const values = scene.readout.map(({ label, texts }) => {
      const cells = texts.map((column, i) => {
        const value = at(column, step).replace("—", say("none"));
        return (texts.length > 1 ? say("{heading} {value}", { heading: scene.columns[i], value }) : value).trim();
      });
      return say("{label}: {values}.", { label, values: cells.join(say(", ")) });
    });
    const equation = scene.equation
      .map(({ texts }) => at(texts[0], step))
      .join(" ")
      .trim();
    setText(
      this.spoken,
      [
        at(scene.headlines, step),
        equation && say("{equation}.", { equation }),
        ...values,
        this.caption.textContent,
        this.answer.textContent,
      ].join(" "),
    );
  }
}
