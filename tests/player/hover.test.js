import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { momentAt } from "../../core/player/cues.js";
import { hoverDrawing } from "../../core/player/hover.js";
import { setWords } from "../../core/player/messages.js";

afterEach(() => setWords());

/** The words shown over the density 2x, on axes of 100 pixels for 0 to 1 and for 0 to 4. */
function hovered(pointer, changes = {}) {
  const curve = { kind: "curve", role: "posterior", cue: "still", label: "", values: [], x: [[0, 1]], y: [[0, 2]] };
  const panel = { hover: ["p", "density"], marks: [{ ...curve, ...changes }] };
  const box = { left: 0, right: 100, top: 0, bottom: 100, xRange: [0, 1], yRange: [0, 4] };
  const frame = { ...box, x: (x) => 100 * x, y: (y) => 100 - 25 * y };
  const out = { shapes: [], labels: [] };
  hoverDrawing(panel, frame, momentAt(0, false), pointer, { size: 16, colour: String }, out);
  return out.labels.map(({ text }) => text);
}

test("a height has two digits, and a tiny one only a bound", () => {
  assert.deepEqual(hovered(62), ["p = 0.62", "posterior density ≈ 1.2"]);
  assert.deepEqual(hovered(2, { label: "Ann" }), ["p = 0.02", "Ann density < 0.1"]);
  assert.deepEqual(hovered(101), []);
});

test("the reading is one message", () => {
  setWords({ "{curve} {quantity} ≈ {value}": "{quantity} ({curve}): {value}", posterior: "final" });
  assert.equal(hovered(50)[1], "density (final): 1");
});

test("a curve that is only a shape has no height, in any language", () => {
  assert.deepEqual(hovered(50, { values: ["(形のみ)", ""] }), ["p = 0.5"]);
  assert.equal(hovered(50, { values: ["", "(形のみ)"] }).length, 2);
});
