/** Reads what wire.py writes. */

const MISSING = 65535;

/**
 * @param {Uint8Array} bytes
 * @returns {[string, Uint8Array]} A header's text, and the bytes after it.
 */
export function splitHeader(bytes) {
  const end = 8 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [new TextDecoder().decode(bytes.subarray(8, end)), bytes.subarray(end)];
}

/**
 * @param {ArrayBuffer} buffer
 * @param {{$array: number, rows: number, width: number, packed: boolean, kept?: number[]}} reference
 * @returns {import("./types.js").Rows}
 */
function readRows(buffer, { $array: start, rows, width, packed, kept }) {
  const values = packed ? new Float64Array(rows * width) : new Float64Array(buffer, start, rows * width);
  if (packed) {
    const ranges = new Float64Array(buffer, start, 2 * rows);
    const places = new Uint16Array(buffer, start + 16 * rows, rows * width);
    for (let i = 0; i < places.length; i++) {
      const row = 2 * Math.floor(i / width);
      values[i] = places[i] === MISSING ? NaN : ranges[row] + (ranges[row + 1] * places[i]) / (MISSING - 1);
    }
  }
  const read = Array.from({ length: rows }, (_, row) => values.subarray(row * width, (row + 1) * width));
  // A row that was left out is never drawn, so any other can stand in for it.
  return kept ? Array.from({ length: kept[rows - 1] + 1 }, (_, step) => read[Math.max(kept.indexOf(step), 0)]) : read;
}

/**
 * @param {Uint8Array} bytes
 * @returns {{scene: import("./types.js").Scene, palette: Record<string, import("./types.js").Look>}}
 */
export function decode(bytes) {
  const [text, rest] = splitHeader(bytes);
  // A copy, because typed arrays must start on a multiple of their size.
  const buffer = new Uint8Array(rest).buffer;
  /** @type {(value: any) => any} */
  const revive = (value) => {
    if (value === null || typeof value !== "object" || typeof value[0] === "string") return value;
    if ("$array" in value) return readRows(buffer, value);
    for (const key of Object.keys(value)) value[key] = revive(value[key]);
    return value;
  };
  return revive(JSON.parse(text));
}
