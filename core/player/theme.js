import { mix } from "./util.js";

/** @type {(hex: string) => number[]} */
const channels = (hex) => [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));

/** The palette, in whichever of light and dark the surrounding page has. */
export class Theme {
  /**
   * @param {Record<string, import("./types.js").Look>} palette
   * @param {HTMLElement} root
   */
  constructor(palette, root) {
    const style = getComputedStyle(root);
    this.palette = palette;
    this.dark = Number(style.color.match(/[\d.]+/g)?.[1]) > 128;
    this.paper = style.getPropertyValue("--st-background-color").trim() || (this.dark ? "#0e1117" : "#ffffff");
    this.font = style.fontFamily;
    this.size = parseFloat(style.fontSize);
    root.style.setProperty("--paper", this.paper);
    for (const role of Object.keys(palette)) root.style.setProperty(`--${role}`, this.colour(role));
  }

  /** @param {string} role */
  colour(role) {
    return this.palette[role][this.dark ? "dark" : "light"];
  }

  /** @type {(from: string, to: string, share: number) => string} */
  between(from, to, share) {
    if (share <= 0 || share >= 1) return this.colour(share >= 1 ? to : from);
    const target = channels(this.colour(to));
    return `rgb(${channels(this.colour(from)).map((value, i) => Math.round(mix(value, target[i], share)))})`;
  }
}
