import assert from "node:assert/strict";

/** Numbers, or lists of them, that agree to within the tolerance. */
export function assertNear(actual, expected, tolerance = 1e-9) {
  const [found, wanted] = [[actual].flat(), [expected].flat()];
  const agree = found.length === wanted.length && wanted.every((value, i) => Math.abs(found[i] - value) <= tolerance);
  assert.ok(agree, `${found} is not ${wanted}`);
}
