import assert from "node:assert/strict";
import { test } from "node:test";
import { at, clamp, ease, heightAt, mix } from "../../core/player/util.js";

test("mixing is linear, and stops at its ends", () => {
  assert.deepEqual(
    [-1, 0, 0.25, 1, 2].map((share) => mix(10, 30, share)),
    [10, 10, 15, 30, 30],
  );
});

test("a missing end does not spoil the other", () => {
  assert.deepEqual([mix(NaN, 3, 1), mix(2, Infinity, 0)], [3, 2]);
});

test("clamping prefers the lower limit when there is no room", () => {
  assert.deepEqual([clamp(-1, 0, 5), clamp(3, 0, 5), clamp(9, 0, 5), clamp(3, 4, 2)], [0, 3, 5, 4]);
});

test("easing is 3t² − 2t³", () => {
  assert.deepEqual([-1, 0, 0.25, 0.5, 0.75, 1, 2].map(ease), [0, 0, 5 / 32, 1 / 2, 27 / 32, 1, 1]);
});

test("one row serves every step", () => {
  assert.deepEqual([at(["a", "b", "c"], 1), at(["a"], 7), at([], 0)], ["b", "a", undefined]);
});

test("a polyline has a height only between its ends", () => {
  const heights = [-0.1, 0, 0.5, 2, 2.5, 3, 3.1].map((x) => heightAt([0, 2, 3], [0, 8, 2], x));
  assert.deepEqual(heights, [NaN, 0, 2, 8, 5, 2, NaN]);
});

test("a jump in a polyline divides nothing by zero", () => {
  assert.deepEqual(
    [0, 0.5].map((x) => heightAt([0, 0, 1], [0, 4, 4], x)),
    [4, 4],
  );
});
