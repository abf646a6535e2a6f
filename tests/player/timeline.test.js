import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { Timeline } from "../../core/player/timeline.js";
import { assertNear } from "./near.js";

beforeEach(() => {
  globalThis.matchMedia = () => ({ matches: false });
});

const timelineOf = (changes) => Object.assign(new Timeline(), { last: 10, beats: true }, changes);

/** Draws a frame every 10 ms. */
function run(timeline, milliseconds) {
  for (let passed = 0; passed < milliseconds; passed += 10) timeline.advance(timeline.clock + 10);
}

/** Where each of several presses comes to rest. */
const stops = (timeline, presses, press) =>
  Array.from({ length: presses }, () => {
    press();
    run(timeline, 3000);
    return timeline.position;
  });

test("a jump is at once, and stays within the scene", () => {
  const timeline = timelineOf();
  for (const [step, reached] of [
    [4, 4],
    [99, 10],
    [-3, 0],
  ]) {
    timeline.go(step);
    assert.deepEqual([timeline.position, timeline.moving], [reached, false]);
  }
});

test("a move takes its duration for each step, and does not overshoot", () => {
  const timeline = timelineOf();
  timeline.go(2, 1000);
  run(timeline, 1500);
  assertNear([timeline.position, timeline.step], [1.5, 1]);
  run(timeline, 600);
  assert.deepEqual([timeline.position, timeline.moving], [2, false]);
});

test("a long wait between frames counts as a tenth of a second", () => {
  const timeline = timelineOf();
  timeline.go(1, 1000);
  timeline.advance(60_000);
  assertNear(timeline.position, 0.1);
});

test("the automatic pace starts slow, and quickens to a limit", () => {
  assertNear(
    [1, 3, 4, 5, 1000].map((step) => timelineOf().pace(step)),
    [3400, 3400, 2720, 2176, 70],
  );
  assertNear(timelineOf({ speed: 2 }).pace(1000), 3125);
});

test("playing rests on each step", () => {
  // At 1× a step has 3,125 ms, and moves for 78% of them: 2,437.5 ms.
  const timeline = timelineOf({ speed: 2 });
  timeline.toggle();
  run(timeline, 2400);
  assert.equal(timeline.step, 0);
  run(timeline, 700);
  assert.deepEqual([timeline.position, timeline.merged], [1, false]);
  run(timeline, 100);
  assert.ok(timeline.position > 1);
});

test("quick play merges the beats, stops at the end, and starts again from the beginning", () => {
  const timeline = timelineOf({ speed: 5 });
  timeline.toggle();
  run(timeline, 1700);
  assert.deepEqual([timeline.position, timeline.playing, timeline.merged], [10, false, true]);
  timeline.toggle();
  assert.deepEqual([timeline.position, timeline.playing], [0, true]);
});

test("pausing finishes the step under way", () => {
  const timeline = timelineOf();
  timeline.toggle();
  run(timeline, 100);
  timeline.toggle();
  run(timeline, 600);
  assert.deepEqual([timeline.position, timeline.moving], [1, false]);
});

test("a scene of one picture does not play", () => {
  const timeline = timelineOf({ last: 0 });
  timeline.toggle();
  assert.equal(timeline.moving, false);
});

test("every quick press counts", () => {
  const timeline = timelineOf();
  for (const by of [1, 1, 1, -1]) timeline.nudge(by);
  run(timeline, 210);
  assert.equal(timeline.position, 2);
});

test("a clicker stops at every beat, both ways", () => {
  const timeline = timelineOf({ last: 2 });
  assertNear(
    stops(timeline, 6, () => timeline.beat(1)),
    [0.44, 1, 1.35, 1.638, 2, 2],
  );
  assertNear(
    stops(timeline, 6, () => timeline.beat(-1)),
    [1.638, 1.35, 1, 0.44, 0, 0],
  );
});

test("without beats a clicker moves by steps", () => {
  const timeline = timelineOf({ beats: false });
  assert.deepEqual(
    stops(timeline, 2, () => timeline.beat(1)),
    [1, 2],
  );
});

test("guessing stops between each observation and its posterior", () => {
  const timeline = timelineOf({ guessing: true });
  assertNear(
    stops(timeline, 4, () => timeline.toggle()),
    [0.44, 1, 1.638, 2],
  );
});

test("with reduced motion, play shows whole steps, at most four a second", () => {
  globalThis.matchMedia = () => ({ matches: true });
  const timeline = timelineOf({ speed: 6 });
  timeline.toggle();
  run(timeline, 1000);
  assert.equal(timeline.position, 4);
});
