import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear } from "./near.js";

// Every letter is ten pixels wide.
const ruler = { measureText: (text) => ({ width: 10 * text.length }) };
globalThis.document = { createElement: () => ({ getContext: () => ruler }) };
const { place } = await import("../../core/player/labels.js");

const FRAME = { left: 50, right: 380, top: 30, bottom: 230 };

/** Labels 40 wide and 17 high, in a panel 400 wide. */
const placed = (...labels) =>
  place(
    labels.map((label) => ({ text: "mean", x: 200, y: 100, align: 0, small: true, ...label })),
    FRAME,
    400,
    { size: 20, font: "serif" },
  );
const xs = (labels) => labels.map(({ x }) => x);
const ys = (labels) => labels.map(({ y }) => y);

test("a label starts at its place, is centred on it, or ends there", () => {
  assert.deepEqual(
    [0, 0.5, 1].map((align) => placed({ align })[0].x),
    [200, 180, 160],
  );
});

test("labels stay inside the panel", () => {
  const labels = placed({ x: -500, y: -500 }, { x: 900, y: 900 });
  assert.deepEqual(
    [xs(labels), ys(labels)],
    [
      [54, 358],
      [32, 246],
    ],
  );
});

test("labels that are apart do not move", () => {
  assert.deepEqual(ys(placed({}, { x: 245 }, { y: 119 })), [100, 100, 119]);
});

test("the earlier label gives way, to the nearer side", () => {
  assertNear(ys(placed({ y: 103 }, {})), [118.7, 100]);
  assertNear(ys(placed({ y: 97 }, {})), [81.3, 100]);
});

test("a label does not give way out of the frame", () => {
  assertNear(ys(placed({ y: 35 }, { y: 40 })), [58.7, 40]);
});

test("a heap of labels gets a line each", () => {
  assertNear(
    ys(placed({}, {}, {}, {}, {})).toSorted((a, b) => a - b),
    [62.6, 81.3, 100, 118.7, 137.4],
  );
});

test("neighbours above the frame share the push, and keep their order", () => {
  // They overlap by 30, and need a gap of 12.
  const labels = placed({ x: 210, y: 18, gutter: true }, { x: 200, y: 18, gutter: true });
  assert.deepEqual(
    [xs(labels), ys(labels)],
    [
      [231, 179],
      [18, 18],
    ],
  );
});

test("at the edge the inner neighbour takes all the push", () => {
  assertNear(xs(placed({ x: 350, gutter: true }, { x: 900, gutter: true })), [306, 358], 0.01);
});
