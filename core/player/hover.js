/** The values under the pointer, read off the drawn curves. */

import { layersOf } from "./cues.js";
import { layerOf, layerTitle } from "./layers.js";
import { say } from "./messages.js";
import { at, heightAt, mix } from "./util.js";

/** @import {Drawing, Frame, Moment, Panel} from "./types.js" */

/** @type {(value: number) => number} Two digits: no more can be trusted between a curve's points. */
const roughly = (value) => Number(value.toPrecision(2));

/** @type {(panel: Panel, frame: Frame, moment: Moment, pointer: number, theme: import("./theme.js").Theme, out: Drawing) => void} */
export function hoverDrawing(panel, frame, moment, pointer, theme, out) {
  if (!panel.hover || pointer < frame.left || pointer > frame.right) return;
  const [low, high] = frame.xRange;
  const listed = panel.marks.find((mark) => /stems|bars/.test(mark.kind) && !mark.relative)?.x;
  const under = mix(low, high, (pointer - frame.left) / (frame.right - frame.left));
  const nearest = (/** @type {number} */ a, /** @type {number} */ b) =>
    Math.abs(a - under) < Math.abs(b - under) ? a : b;
  const x = listed ? at(listed, moment.step).reduce(nearest, Infinity) : under;
  const decimals = Math.max(0, Math.min(15, Math.ceil(2.3 - Math.log10(high - low))));
  const lines = [["ink", `${panel.hover[0]} = ${Number(x.toFixed(decimals))}`]];
  for (const mark of panel.marks) {
    if (!mark.x || !mark.y || mark.relative || !/curve|stems|bars/.test(mark.kind)) continue;
    for (const layer of layersOf(mark, moment)) {
      const [xs, ys] = [at(mark.x, layer.to), at(mark.y, layer.to)];
      const height =
        mark.kind === "curve"
          ? heightAt(xs, ys, x)
          : ys[xs.findIndex((stem) => Math.abs(stem - x) < 1e-4 * (high - low))];
      const role = layer.turned ? layer.becomes : layer.role;
      // A curve has words after its label only when it shows a shape, whose heights mean nothing.
      const unscaled = Boolean(at(mark.values, layer.to));
      if (layer.ghost || unscaled || !Number.isFinite(height) || height > frame.yRange[1]) continue;
      const colour = theme.colour(role);
      out.shapes.push({
        key: "hover",
        points: [frame.x(x), frame.y(height)],
        colour,
        opacity: 1,
        symbol: "circle",
        size: 5,
        fill: 1,
      });
      const [curve, quantity, top] = [layer.label || layerTitle(layerOf(role)), panel.hover[1], frame.yRange[1]];
      lines.push([
        role,
        height < top / 50
          ? say("{curve} {quantity} < {value}", { curve, quantity, value: roughly(top / 40) })
          : say("{curve} {quantity} ≈ {value}", { curve, quantity, value: roughly(height) }),
      ]);
    }
  }
  const across = frame.x(x);
  out.shapes.push({
    key: "hover",
    points: [across, frame.top, across, frame.bottom],
    colour: theme.colour("quiet"),
    opacity: 0.6,
    width: 1,
  });
  const align = across > (frame.left + frame.right) / 2 ? 1 : 0;
  lines.forEach(([role, text], i) => {
    const y = frame.top + theme.size * (0.8 + 1.15 * i);
    out.labels.push({
      key: "hover",
      text,
      x: across + 10 - 20 * align,
      y,
      align,
      colour: theme.colour(role),
      opacity: 1,
      small: true,
    });
  });
}
