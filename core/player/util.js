import { keepSaid } from "./messages.js";

/** @import {Text} from "./messages.js" */

/** @type {(from: number, to: number, share: number) => number} */
export const mix = (from, to, share) => (share >= 1 ? to : share <= 0 ? from : from + (to - from) * share);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(share: number) => number} */
export const ease = (share) => {
  const t = clamp(share, 0, 1);
  return t * t * (3 - 2 * t);
};

/**
 * The entry for a step, from a list that has one for each step or one for all.
 * @template T
 * @param {T[]} rows
 * @param {number} step
 */
export const at = (rows, step) => rows[Math.min(step, rows.length - 1)];

export const reducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, Text>} attributes
 * @param {(Node | Text)[]} children Strings stay text.
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) keepSaid(value, (said) => made.setAttribute(name, said));
  for (const child of children) {
    if (typeof child !== "function") made.append(child);
    else keepSaid(child, setText.bind(null, made.appendChild(document.createTextNode(""))));
  }
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function svgElement(tag, attributes = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/** @type {(node: Node, text: string) => void} */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * The height of a polyline at x, or NaN beyond its ends.
 * @param {ArrayLike<number>} xs
 * @param {ArrayLike<number>} ys
 * @param {number} x
 */
export function heightAt(xs, ys, x) {
  for (let i = 1; i < xs.length; i++) {
    if (xs[i - 1] <= x && x <= xs[i] && xs[i] > xs[i - 1]) {
      return mix(ys[i - 1], ys[i], (x - xs[i - 1]) / (xs[i] - xs[i - 1]));
    }
  }
  return NaN;
}
