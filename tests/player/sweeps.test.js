import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { Sweeps } from "../../core/player/sweeps.js";

function framed(header, rest = Buffer.alloc(0)) {
  const [text, length] = [Buffer.from(JSON.stringify(header)), Buffer.alloc(8)];
  length.writeUInt32LE(text.length);
  return new Uint8Array(Buffer.concat([length, text, rest]));
}

test("a picture is shown only for the settings and the step that it was made for", async () => {
  const [shown, wishes] = [[], []];
  const screen = { row: 3, resting: true, root: { isConnected: true }, preview: (scene) => shown.push(scene) };
  const sweeps = Object.assign(new Sweeps(screen), { offered: true });
  const hear = (header, rest) => sweeps.hear(framed({ sliders: [], ...header }, rest), (wish) => wishes.push(wish));
  await hear({ identity: "start" });
  sweeps.move("a", "5");
  assert.deepEqual([shown, wishes.length, wishes[0].near], [[], 1, "5"]);

  const picture = framed({ scene: "five" });
  const pictures = [{ label: "5", identity: "a is 5", size: picture.length }];
  await hear({ identity: "start", token: wishes[0].token, pictures, done: true }, deflateSync(picture));
  await hear({ identity: "a is 5" });
  sweeps.move("a", "5");
  assert.deepEqual([shown, wishes.length], [["five", "five"], 1]);

  await hear({ identity: "other data" });
  sweeps.move("a", "5");
  screen.row = 4;
  sweeps.move("a", "5");
  assert.deepEqual([shown.length, wishes.map(({ row }) => row)], [2, [3, 3, 4]]);
  clearTimeout(sweeps.timer);
});
