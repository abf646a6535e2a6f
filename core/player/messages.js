/**
 * Whole messages in the reader's language. The English is the key, and core/text/player_words.py finds it by pattern,
 * so it must be one double-quoted literal. There are no plurals.
 */

/** @typedef {string | (() => string)} Text A function is called again whenever the language changes. */

/** @type {Map<string, string>} */
let translations = new Map();
/** @type {(() => void)[]} */
const rewrites = [];

/** @type {(message: string, facts?: Record<string, string | number>) => string} Fills each `{place}` from the facts. */
export const say = (message, facts = {}) =>
  (translations.get(message) || message).replace(/\{(\w+)\}/g, (place, name) => String(facts[name] ?? place));

/** @type {(text: Text, write: (said: string) => void) => void} A function is kept for good: use one for lasting controls. */
export function keepSaid(text, write) {
  if (typeof text === "string") return write(text);
  const rewrite = () => write(text());
  rewrites.push(rewrite);
  rewrite();
}

/** @param {Record<string, string>} [words] From English to the reader's language, for every player on the page. */
export function setWords(words = {}) {
  const entries = Object.entries(words);
  if (entries.length === translations.size && entries.every(([key, said]) => translations.get(key) === said)) return;
  translations = new Map(entries);
  for (const rewrite of rewrites) rewrite();
}
