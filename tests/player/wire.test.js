import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, splitHeader } from "../../core/player/wire.js";

/** A header's length in eight bytes, the header, then the arrays. */
function message(header, ...arrays) {
  const text = Buffer.from(JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeBigUInt64LE(BigInt(text.length));
  return Buffer.concat([length, text, ...arrays.map(({ buffer }) => new Uint8Array(buffer))]);
}

const listed = (rows) => rows.map((row) => [...row]);

test("a header's length is in bytes, not letters", () => {
  const [text, rest] = splitHeader(message({ title: "σ 事前" }, Uint8Array.of(7, 8)));
  assert.deepEqual([text, [...rest]], ['{"title":"σ 事前"}', [7, 8]]);
});

test("plain arrays keep every digit, wherever the bytes start", () => {
  const x = { $array: 8, rows: 2, width: 2, packed: false };
  const bytes = message({ scene: { marks: [{ x }] } }, Float64Array.of(99, Math.PI, NaN, -Infinity, 1e-300));
  for (const offset of [0, 1, 3]) {
    const { scene } = decode(Uint8Array.of(...Array(offset).fill(0), ...bytes).subarray(offset));
    assert.deepEqual(listed(scene.marks[0].x), [
      [Math.PI, NaN],
      [-Infinity, 1e-300],
    ]);
  }
});

test("packed rows have a range each, and a code for a gap", () => {
  const y = { $array: 0, rows: 3, width: 3, packed: true };
  const ranges = Float64Array.of(-1, 4, 1000, 0.5, 7, 0);
  const places = Uint16Array.of(0, 32767, 65534, 65534, 65535, 0, 0, 0, 65535);
  assert.deepEqual(listed(decode(message({ y }, ranges, places)).y), [
    [-1, 1, 3],
    [1000.5, NaN, 1000],
    [7, 7, NaN],
  ]);
});

test("everything else passes through", () => {
  const header = { scene: { rows: [0, 5], tokens: ["$array", ""], texts: [["a"], []], hover: null, faint: false } };
  assert.deepEqual(decode(message(header)), header);
});
