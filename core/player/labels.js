/** Keeps labels inside their panel and off each other. */
import { clamp } from "./util.js";

/** @import {Frame, Label} from "./types.js" */
/** @typedef {Label & {width: number, size: number}} Placed `x` is the left end. */

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const GAP = 12;

/** @type {(text: string, font: string) => number} */
export function widthOf(text, font) {
  ruler.font = font;
  return ruler.measureText(text).width;
}

/** @type {(row: Placed[], left: number, right: number) => void} Neighbours that meet share the push. */
function spreadSideways(row, left, right) {
  row.sort((a, b) => a.x + a.width / 2 - b.x - b.width / 2);
  for (let pass = 0; pass < 24; pass++) {
    for (let i = 1; i < row.length; i++) {
      const overlap = row[i - 1].x + row[i - 1].width + GAP - row[i].x;
      if (overlap > 0) {
        row[i - 1].x -= overlap / 2;
        row[i].x += overlap / 2;
      }
    }
    for (const label of row) label.x = clamp(label.x, left, right - label.width);
  }
}

/** @type {(a: Placed, b: Placed) => boolean} */
const collide = (a, b) => a.x < b.x + b.width + 4 && b.x < a.x + a.width + 4 && Math.abs(a.y - b.y) < a.size * 1.05;

/**
 * @param {Label[]} labels Later ones matter more, and move less.
 * @param {Frame} frame
 * @param {number} width The panel's, margins included.
 * @param {import("./theme.js").Theme} theme
 */
export function place(labels, frame, width, theme) {
  /** @type {Placed[]} */
  const sized = labels.map((label) => {
    const size = theme.size * (label.small ? 0.85 : frame.bottom - frame.top < 150 ? 0.9 : 1.06);
    const length = widthOf(label.text, `600 ${size}px ${theme.font}`);
    return {
      ...label,
      size,
      width: length,
      x: clamp(label.x - length * label.align, frame.left + 4, width - length - 2),
    };
  });
  spreadSideways(
    sized.filter((label) => label.gutter),
    2,
    width - 2,
  );
  /** @type {Placed[]} */
  const settled = [];
  for (const label of sized.filter((each) => !each.gutter).reverse()) {
    const wanted = clamp(label.y, frame.top + 2, frame.bottom + 16);
    const beside = settled.flatMap((other) => [other.y - label.size * 1.1, other.y + label.size * 1.1]);
    const options = [wanted, ...beside.filter((y) => y > frame.top && y < frame.bottom - label.size / 2)];
    options.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
    label.y = options.find((y) => !settled.some((other) => collide({ ...label, y }, other))) ?? wanted;
    settled.push(label);
  }
  return sized;
}
