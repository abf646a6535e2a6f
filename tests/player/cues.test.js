import assert from "node:assert/strict";
import { test } from "node:test";
import { beatEnds, layersOf, momentAt } from "../../core/player/cues.js";
import { assertNear } from "./near.js";

const layersAt = (cue, position, changes = {}) =>
  layersOf({ role: "posterior", label: "posterior", cue, ...changes }, momentAt(position, false));
const field = (layers, name) => layers.map((layer) => layer[name]);

test("at a whole step every beat is over", () => {
  assert.deepEqual(momentAt(3, false), { step: 3, before: 2, whole: true, handover: 1, land: 1, flow: 1, beat: -1 });
  assert.equal(momentAt(0, false).before, 0);
});

// The handover takes 36% of a step, and landing takes 45% of the rest: up to 64.8%.
test("a step opens with the handover, except the first", () => {
  const beats = (positions) => positions.map((position) => momentAt(position, false).beat);
  assert.deepEqual(beats([0.01, 0.44, 0.46, 0.99]), [0, 0, 1, 1]);
  assert.deepEqual(beats([1.01, 1.35, 1.37, 1.64, 1.66, 1.99]), [2, 2, 0, 0, 1, 1]);
});

test("one thing moves at a time", () => {
  const progress = (position) => ["handover", "land", "flow"].map((name) => momentAt(position, false)[name]);
  assertNear(progress(1.15), [0.5, 0, 0]);
  assertNear(progress(1.474), [1, 0.5, 0]);
  assertNear(progress(1.824), [1, 1, 0.5]);
});

test("merged beats flow evenly", () => {
  assert.deepEqual(momentAt(4.25, true), {
    step: 5,
    before: 4,
    whole: false,
    handover: 1,
    land: 1,
    flow: 0.25,
    beat: -1,
  });
});

test("each stop shows its beat finished, and the next not begun", () => {
  assertNear(beatEnds(1), [0.44, 1]);
  assertNear(beatEnds(3), [2.35, 2.638, 3]);
  const [handedOver, landed] = beatEnds(3).map((position) => momentAt(position, false));
  assert.deepEqual([handedOver.handover, handedOver.land, landed.land, landed.flow], [1, 0, 1, 0]);
});

test("a belief is only a prior before any data", () => {
  const layers = layersAt("belief", 0);
  assert.deepEqual([field(layers, "role"), field(layers, "label")], [["prior"], ["prior"]]);
  assert.deepEqual(field(layersAt("belief", 0, { label: "" }), "label"), [""]);
});

test("a belief at rest shows its trail, the last step as the prior, and this one", () => {
  const layers = layersAt("belief", 3);
  assert.deepEqual(field(layers, "key"), ["trail2", "trail1", "prior", "posterior"]);
  assert.deepEqual(field(layers, "to"), [0, 1, 2, 3]);
  assert.deepEqual(field(layers, "label"), ["", "", "prior", "posterior"]);
});

test("a trail is seven long, and fades with age", () => {
  const trail = layersAt("belief", 50).filter(({ ghost }) => ghost);
  assert.deepEqual(field(trail, "to"), [42, 43, 44, 45, 46, 47, 48]);
  assert.ok(trail.every(({ opacity }, i) => opacity > (trail[i - 1]?.opacity ?? 0)));
  assert.deepEqual(field(layersAt("belief", 50, { faint: true }), "key"), ["prior", "posterior"]);
});

test("the posterior is renamed halfway through becoming the prior", () => {
  assert.deepEqual(
    [1.14, 1.16].map((position) => layersAt("belief", position).at(-1).label),
    ["posterior", "prior"],
  );
});

test("with all the data at once, the prior stays the first", () => {
  const layers = layersAt("first", 5);
  assert.deepEqual(
    [field(layers, "to"), field(layers, "label")],
    [
      [0, 5],
      ["first prior", "posterior"],
    ],
  );
});

test("old evidence fades before the new rises", () => {
  assert.deepEqual(layersAt("evidence", 0), []);
  const [[fading], [rising]] = [layersAt("evidence", 1.15), layersAt("evidence", 1.474)];
  assertNear([fading.to, fading.opacity, rising.to, rising.rise], [1, 0.5, 2, 0.5]);
});

test("a pile keeps thirty earlier rows, and never row 0", () => {
  assert.deepEqual(field(layersAt("pile", 3), "to"), [2, 1, 3]);
  assert.equal(layersAt("pile", 100).length, 31);
});

test("a mark with no strength is not drawn", () => {
  const strength = [[0], [0.8]];
  assert.deepEqual(layersAt("slide", 0, { strength }), []);
  assertNear(field(layersAt("slide", 0.725, { strength }), "opacity"), [0.4]);
});
