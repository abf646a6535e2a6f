import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../core/player/outbox.js";

function connected() {
  const reports = [];
  const outbox = new Outbox((report) => reports.push(report));
  outbox.hear({ session: "first" });
  const confirm = (session, number) => outbox.hear({ session, confirmed: { [outbox.report.client]: number } });
  return { outbox, confirm, reports, actions: () => reports.at(-1).events.map(([, action]) => action) };
}

test("an event is repeated until it is confirmed", () => {
  const { outbox, confirm, actions } = connected();
  outbox.send("add", 1);
  outbox.send("undo");
  assert.deepEqual(actions(), ["add", "undo"]);
  confirm("first", 1);
  outbox.repeat();
  assert.deepEqual(actions(), ["undo"]);
});

test("a new session gets only what the old one never confirmed", () => {
  const { outbox, confirm, reports, actions } = connected();
  outbox.send("add", 1);
  confirm("first", 1);
  outbox.send("clear");
  outbox.hear({ session: "second" });
  assert.deepEqual([reports.at(-1).session, actions()], ["second", ["clear", "resume"]]);
});

test("a drag sends its latest place, and presses are all kept", () => {
  const { outbox, reports } = connected();
  for (const action of ["add", "add", "drag", "drag"]) outbox.send(action, reports.length);
  assert.deepEqual(
    reports.at(-1).events.map(([, , value]) => value),
    [0, 1, 3],
  );
});
