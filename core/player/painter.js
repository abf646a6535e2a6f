/** Puts shapes and labels into an SVG, touching only what changed. */
import { widthOf } from "./labels.js";
import { clamp, setText, svgElement } from "./util.js";

/** @import {Frame, Shape} from "./types.js" */

let painters = 0;

/** @type {(value: number) => number} Far-off points would make a dashed line slow to draw. */
const rounded = (value) => Math.round(clamp(value, -3000, 6000) * 10) / 10;

/** @type {Record<string, (r: number) => string>} */
const SYMBOLS = {
  circle: (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  square: (r) => `m${-r * 0.9} ${-r * 0.9}h${1.8 * r}v${1.8 * r}h${-1.8 * r}z`,
  diamond: (r) => `m0 ${-1.2 * r}l${1.2 * r} ${1.2 * r}l${-1.2 * r} ${1.2 * r}l${-1.2 * r} ${-1.2 * r}z`,
  triangle: (r) => `m0 ${-1.2 * r}l${1.1 * r} ${2 * r}h${-2.2 * r}z`,
  person: (r) => {
    const [head, body] = [rounded(r * 0.36), rounded(r * 0.58)];
    return `m0 ${-r}l${head} ${head}l${-head} ${head}l${-head} ${-head}zm${-body} ${2 * r}q0 ${-2 * body} ${body} ${-2 * body}t${body} ${2 * body}z`;
  },
  cross: (r) => {
    const [a, b] = [r * 0.9, r * 0.55];
    return `m${-b / 2} ${-b / 2}v${-a}h${b}v${a}h${a}v${b}h${-a}v${a}h${-b}v${-a}h${-a}v${-b}z`;
  },
};

/** @param {Shape} shape @param {number} scale */
function outline({ points, symbol, size = 4 }, scale) {
  let path = "";
  let joined = false;
  const figure = symbol ? SYMBOLS[symbol](symbol === "person" ? size : size * scale) : "";
  for (let i = 0; i < points.length; i += 2) {
    const drawn = !Number.isNaN(points[i] + points[i + 1]);
    if (drawn) path += `${joined ? "L" : "M"}${rounded(points[i])} ${rounded(points[i + 1])}${figure}`;
    joined = drawn && !symbol;
  }
  return path;
}

/** A group whose children are reused from frame to frame. */
class Pool {
  /** @param {string} tag @param {Record<string, string | number>} attributes */
  constructor(tag, attributes) {
    this.tag = tag;
    this.group = svgElement("g", attributes);
    /** @type {Record<string, string | number>[]} */
    this.written = [];
  }

  /** @param {Record<string, string | number>[]} items Attributes, and `text` for the content. */
  fill(items) {
    items.forEach((item, i) => {
      const node = this.group.children[i] ?? this.group.appendChild(svgElement(this.tag));
      for (const [name, value] of Object.entries(item)) {
        if (this.written[i]?.[name] === value) continue;
        if (name === "text") setText(node, String(value));
        else node.setAttribute(name, String(value));
      }
    });
    while (this.group.children.length > items.length) this.group.lastChild?.remove();
    this.written = items;
  }
}

export class Painter {
  constructor() {
    const id = `nextprior-clip-${painters++}`;
    this.scale = 1;
    const ends = { "stroke-linecap": "round", "stroke-linejoin": "round" };
    const clip = svgElement("clipPath", { id });
    this.window = clip.appendChild(svgElement("rect"));
    this.clipped = new Pool("path", { "clip-path": `url(#${id})`, ...ends });
    this.free = new Pool("path", ends);
    this.texts = new Pool("text", { "font-weight": 600, "paint-order": "stroke", "stroke-width": 4, ...ends });
    this.titles = new Pool("text", {});
    this.svg = svgElement("svg", { class: "np-marks", "aria-hidden": "true" });
    this.svg.append(clip, this.titles.group, this.clipped.group, this.free.group, this.texts.group);
  }

  /** @param {Frame} frame @param {import("./theme.js").Theme} theme */
  prepare({ left, right, top, bottom }, theme) {
    const box = { x: left, y: top - 1, width: Math.max(right - left, 0), height: Math.max(bottom - top + 3, 0) };
    for (const [name, value] of Object.entries(box)) this.window.setAttribute(name, String(value));
    // Lines grow with the type, for the back row.
    this.scale = theme.size / 16;
    this.texts.group.setAttribute("stroke", theme.paper);
    this.texts.group.setAttribute("font-family", theme.font);
  }

  /** @type {(across: string, up: string, frame: Frame, size: number[], theme: import("./theme.js").Theme) => void} */
  nameAxes(across, up, { left, right, top, bottom }, [width, height], theme) {
    /** @type {(text: string, middle: number, room: number, place: (start: number, end: number) => string) => {}} */
    const title = (text, middle, room, place) => {
      const wanted = widthOf(text, `${theme.size}px ${theme.font}`);
      const share = Math.min(0.94, room / wanted);
      const start = clamp(middle - (wanted * share) / 2, 0, room - wanted * share);
      const transform = place(start, start + wanted * share);
      return {
        text,
        "data-term": text,
        transform,
        "font-size": theme.size * share,
        "font-family": theme.font,
        fill: theme.colour("quiet"),
      };
    };
    const line = Math.min(bottom + 2.5 * theme.size, height - 0.25 * theme.size);
    this.titles.fill([
      title(across, (left + right) / 2, width, (start) => `translate(${start} ${line})`),
      title(up, (top + bottom) / 2, height, (_, end) => `translate(${0.8 * theme.size} ${end}) rotate(-90)`),
    ]);
  }

  /** @param {Shape[]} shapes @param {import("./labels.js").Placed[]} labels */
  paint(shapes, labels) {
    /** @param {Shape} shape */
    const attributes = (shape) => ({
      "data-mark": shape.key,
      d: outline(shape, this.scale),
      fill: shape.fill ? shape.colour : "none",
      "fill-opacity": ((shape.fill ?? 0) * shape.opacity).toFixed(3),
      stroke: shape.width ? shape.colour : "none",
      "stroke-opacity": shape.opacity.toFixed(3),
      "stroke-width": (shape.width ?? 0) * this.scale,
      "stroke-dasharray": shape.dash?.replace(/\d+/g, (length) => String(Number(length) * this.scale)) || "none",
    });
    this.clipped.fill(shapes.filter((shape) => !shape.free).map(attributes));
    this.free.fill(shapes.filter((shape) => shape.free).map(attributes));
    this.texts.fill(
      labels.map(({ text, term = text, x, y, size, colour, opacity }) => ({
        text,
        "data-term": term,
        x: rounded(x),
        y: rounded(y + size * 0.33),
        "font-size": size,
        fill: colour,
        opacity: opacity.toFixed(2),
      })),
    );
  }
}
