/** A term explains itself under the pointer, on a tap and on focus. The words come from core/text/glossary.py. */

import { at, clamp, element } from "./util.js";

let count = 0;

export class Terms {
  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.root = element("div", { class: "np-term", role: "tooltip", id: `nextprior-term-${count++}` });
    this.root.hidden = true;
  }

  /** @param {HTMLElement} root The player's. */
  listen(root) {
    for (const kind of ["pointerover", "focusin"]) {
      root.addEventListener(kind, ({ target }) => this.show(/** @type {Element} */ (target).closest("[data-term]")));
    }
    // A finger leaves as soon as it lifts, before anything could be read.
    root.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || this.show(null));
    root.addEventListener("focusout", () => this.show(null));
    root.addEventListener("keydown", ({ key }) => key === "Escape" && this.show(null));
  }

  /** @param {Element} within Gives each term there the colour of the mark or the line with that label. */
  colour(within) {
    const { scene } = this.player;
    const labelled = [...(scene?.equation ?? []), ...(scene?.readout ?? [])];
    for (const term of /** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll("[data-term]"))) {
      term.style.color = `var(--${labelled.find(({ label }) => label === term.dataset.term)?.role ?? "ink"})`;
    }
  }

  /** @param {Element | null} target */
  show(target) {
    const { scene, timeline, root, layers } = this.player;
    const label = target?.getAttribute("data-term") ?? "";
    const entry = scene && Object.hasOwn(scene.terms, label) ? scene.terms[label] : undefined;
    this.root.hidden = !entry;
    if (!entry || !target || !scene) return;
    const [name, sentence, here] = entry;
    const cells = target.closest("tr")?.querySelectorAll("td");
    const line = scene.readout.find((each) => each.label === label);
    const texts = cells?.length
      ? [...cells].map((cell) => cell.textContent)
      : (line?.texts.map((column) => at(column, timeline.step)) ?? []);
    const value = layers.hidden.has(label) || texts.includes("—") ? "" : texts.join(", ");
    const known = value || !here.includes("{value}");
    this.root.replaceChildren(
      element("b", {}, name),
      element("p", {}, sentence),
      element("p", {}, known ? here.replace("{value}", value) : ""),
    );
    target.setAttribute("aria-describedby", this.root.id);
    const [box, whole] = [target.getBoundingClientRect(), root.getBoundingClientRect()];
    const { offsetWidth: width, offsetHeight: height } = this.root;
    const below = box.bottom + height + 8 < innerHeight;
    this.root.style.left = `${clamp(box.left + box.width / 2 - whole.left - width / 2, 0, whole.width - width)}px`;
    this.root.style.top = `${(below ? box.bottom + 6 : box.top - height - 6) - whole.top + root.scrollTop}px`;
  }
}
