import assert from "node:assert/strict";
import { afterEach, test } from "node:test";
import { layerName, layerTitle } from "../../core/player/layers.js";
import { keepSaid, say, setWords } from "../../core/player/messages.js";

afterEach(() => setWords());

test("places are filled, by zero too", () => {
  assert.equal(say("Step {step} of {steps}", { step: 0, steps: 8 }), "Step 0 of 8");
});

test("a translation may reorder and repeat places", () => {
  setWords({ "Step {step} of {steps}": "全{steps}中{step} ({step})" });
  assert.equal(say("Step {step} of {steps}", { step: 2, steps: 8 }), "全8中2 (2)");
});

test("what is not translated stays in English", () => {
  setWords({ Play: "Reproducir", Pause: "" });
  assert.deepEqual([say("Play"), say("Pause"), say("constructor")], ["Reproducir", "Pause", "constructor"]);
});

test("a user's text is never read as a pattern", () => {
  assert.equal(say("{label}: {values}.", { label: "{values} $&", values: "1" }), "{values} $&: 1.");
});

test("a place with no fact stays in sight", () => {
  assert.equal(say("Step {step}"), "Step {step}");
});

test("a lasting text is written again when the language changes, and only then", () => {
  const written = [];
  keepSaid(
    () => say("Speed"),
    (said) => written.push(said),
  );
  keepSaid("Speed", (said) => written.push(`plain ${said}`));
  for (const words of [{}, { Speed: "Velocidad" }, { Speed: "Velocidad" }, { Speed: "速度" }, undefined])
    setWords(words);
  assert.deepEqual(written, ["Speed", "plain Speed", "Velocidad", "速度", "Speed"]);
});

test("a layer's title is translated, and its name in links is not", () => {
  setWords({ MAP: "最大事後", "true value": "真値", "series {number}": "系列{number}" });
  const names = ["map", "truth", "series2"].map((role) => layerName({ kind: "rule", cue: "slide", role }));
  assert.deepEqual(names, ["MAP", "true value", "series2"]);
  assert.deepEqual(names.map(layerTitle), ["最大事後", "真値", "系列3"]);
});
