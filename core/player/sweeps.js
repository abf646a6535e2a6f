/** Pictures for each value of a control, fetched as it is approached and shown as it moves. See core/views/sweep.py. */

import { decode, splitHeader } from "./wire.js";

/**
 * @typedef {{label: string, identity: string, size: number}} Facts
 * @typedef {Facts & {bytes: Uint8Array}} Picture
 * @typedef {{control: string, row: number, range?: number[], token: number, identities: Set<string>,
 *   pictures: Map<string, Picture>, done: boolean}} Sweep
 * @typedef {{row: number, resting: boolean, root: Element, preview: (scene: import("./types.js").Scene, name: string) => void}} Screen
 */

const PATIENCE_MS = 1000;
const LINGER_MS = 3000;

/** @type {(bytes: Uint8Array) => Promise<Uint8Array>} */
async function inflated(bytes) {
  const stream = new Blob([new Uint8Array(bytes)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export class Sweeps {
  /** @param {Screen} screen */
  constructor(screen) {
    this.screen = screen;
    this.offered = false;
    /** That of the page's settings. */
    this.identity = "";
    /** @type {string[]} The classes of the sliders that have sweeps. */
    this.sliders = [];
    /** @type {(wish: object) => void} */
    this.ask = () => {};
    /** @type {Sweep | undefined} */
    this.sweep = undefined;
    /** The label that the hand is at, and whether it has moved there from the page's own value. */
    this.hand = { label: "", moved: false, time: 0 };
    this.count = 0;
    this.timer = 0;
  }

  get available() {
    return this.offered && this.screen.root.isConnected && Boolean(this.identity) && this.screen.resting;
  }

  /** @param {string} control @param {string} label Where it stands. @param {number[]} [range] For a handle. */
  approach(control, label, range) {
    if (!this.available) return;
    const { sweep, screen } = this;
    const valid = sweep?.identities.has(this.identity) && sweep.row === screen.row;
    const same = valid && sweep?.control === control && String(sweep.range) === String(range);
    this.hand = { label, moved: Boolean(same) && this.hand.moved, time: performance.now() };
    if (!same) {
      const identities = new Set([this.identity]);
      this.sweep = {
        control,
        row: screen.row,
        range,
        token: ++this.count,
        identities,
        pictures: new Map(),
        done: false,
      };
    }
    if (!same || !this.timer) this.request();
  }

  /** Goes on for as long as the hand is near, and tries again when the server is busy. */
  request() {
    const { sweep, identity, hand } = this;
    clearTimeout(this.timer);
    this.timer = 0;
    if (!sweep?.identities.has(identity) || sweep.done || performance.now() > hand.time + LINGER_MS) return;
    const { control, row, range, token, pictures } = sweep;
    this.ask({ control, row, range, token, identity, near: hand.label, have: [...pictures.keys()], time: Date.now() });
    this.timer = setTimeout(() => this.request(), PATIENCE_MS);
  }

  /** @param {Uint8Array} bytes @param {Sweeps["ask"]} ask */
  async hear(bytes, ask) {
    const [header, content] = splitHeader(bytes);
    /** @type {{identity: string, sliders: string[], token?: number, pictures?: Facts[], done?: boolean}} */
    const { identity, sliders, token, pictures = [], done = false } = JSON.parse(header);
    const { sweep } = this;
    if (identity !== this.identity) this.hand.moved = false;
    [this.identity, this.sliders, this.ask] = [identity, sliders, ask];
    if (!sweep || token !== sweep.token) return;
    sweep.done = done;
    if (!pictures.length) return;
    const all = await inflated(content);
    let start = 0;
    for (const facts of pictures) {
      sweep.pictures.set(facts.label, { ...facts, bytes: all.subarray(start, start + facts.size) });
      sweep.identities.add(facts.identity);
      start += facts.size;
    }
    if (sweep !== this.sweep) return;
    if (this.hand.moved) this.show();
    this.request();
  }

  /** @type {(control: string, label: string, range?: number[]) => void} */
  move(control, label, range) {
    if (!this.available) return;
    this.approach(control, label, range);
    this.hand.moved = true;
    this.show();
  }

  show() {
    const { sweep, screen } = this;
    const picture = sweep?.pictures.get(this.hand.label);
    if (!picture?.size || !sweep?.identities.has(this.identity) || sweep.row !== screen.row) return;
    screen.preview(decode(picture.bytes).scene, `${sweep.token} ${picture.label}`);
  }

  /** The page's sliders tell the server nothing until they are let go, so their labels are watched instead. */
  watchSliders() {
    /** @type {(target: EventTarget | null) => [string, string] | undefined} */
    const sliderAt = (target) => {
      const box =
        target instanceof Element && this.sliders.length ? target.closest(`.${this.sliders.join(", .")}`) : null;
      const label = box?.querySelector("[aria-valuetext]")?.getAttribute("aria-valuetext");
      const control = box && this.sliders.find((name) => box.classList.contains(name));
      return control && label ? [control, label] : undefined;
    };
    /** The slider under the hand. Others change too, but only when the page sets them. */
    let held = "";
    for (const kind of ["pointerover", "pointerdown", "focusin", "keydown"]) {
      const notice = (/** @type {Event} */ event) => {
        if (kind === "pointerover" && /** @type {PointerEvent} */ (event).buttons) return;
        const slider = sliderAt(event.target);
        if (kind !== "pointerover") held = slider?.[0] ?? "";
        if (slider) this.approach(...slider);
      };
      document.addEventListener(kind, notice, true);
    }
    new MutationObserver((changes) => {
      for (const slider of changes.map(({ target }) => sliderAt(target)))
        if (slider?.[0] === held) this.move(...slider);
    }).observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });
  }
}
