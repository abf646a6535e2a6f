/** Reads and writes one item of this browser's storage, for Python. */

/** @type {any} */
const page = window;
page.nextpriorAnswered ??= new Set();

/** @param {{data: {item: string, question: string, write?: string}, setStateValue: (name: string, value: unknown) => void}} component */
export default function ({ data: { item, question, write }, setStateValue }) {
  let kept = "";
  try {
    if (write !== undefined) localStorage.setItem(item, write);
    kept = localStorage.getItem(item) ?? "";
  } catch {
    // Storage is switched off, so nothing outlives this visit.
  }
  if (page.nextpriorAnswered.has(question)) return;
  page.nextpriorAnswered.add(question);
  setStateValue("reply", { question, kept });
}
