/** Carries the player's wishes for sweeps to Python, and the answers back. */

/** @param {{data: Uint8Array, setStateValue: (name: string, value: unknown) => void}} component */
export default function ({ data, setStateValue }) {
  /** @type {any} */
  const page = window;
  // The player may not have been fetched yet, so this is left where it will look.
  page.nextpriorSweeps = { data, ask: (/** @type {unknown} */ wish) => setStateValue("wish", wish) };
  dispatchEvent(new Event("nextprior-sweeps"));
}
