// Makes every button and link wait for what was typed before it. A box reports its text only as it
// loses the focus, so a click straight after typing would act on the page as it was before.

import { answered, busy } from "./gestures.js";
import { BUTTON, DOWNLOAD_BUTTON, MENU_LINK, PAGE_LINK } from "./markup.js";

// These act in the browser, on values that the server drew into the page.
const DRAWN_AHEAD = `${DOWNLOAD_BUTTON}, ${PAGE_LINK}, .lab-copy :is(button, a)`;
// These ask the server, which hears Streamlit's own boxes with them, but not a waiting gesture.
const ASK_SERVER = `${BUTTON}, ${MENU_LINK}`;

let mayHaveChanged = false;
let replaying = false;
const panels = new WeakMap();

/** The server answers what a panel's `send` sends by drawing that panel again. */
export const registerPanel = (element, send) => panels.set(element, send);

const panelOf = (element) => element && (panels.get(element) ?? panelOf(element.parentElement));

for (const name of ["pointerdown", "keydown", "input"]) {
  addEventListener(name, ({ target }) => {
    mayHaveChanged ||= !target.closest?.(DRAWN_AHEAD);
  }, { capture: true });
}

const nextTurn = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

function reportTyping() {
  if (document.activeElement?.matches("input, textarea")) document.activeElement.blur();
}

/** Holds an event back, and calls `replay` once the server has answered all that came before. */
async function hold(event, replay, { redraw }) {
  event.preventDefault();
  event.stopImmediatePropagation();
  reportTyping();
  await nextTurn();
  if (redraw) {
    mayHaveChanged = false;
    panelOf(event.target)?.({ type: "refresh" });
  }
  while (busy()) await answered();
  await nextTurn();
  replaying = true;
  replay();
  replaying = false;
}

addEventListener("click", (event) => {
  const action = event.target.closest?.(`${DRAWN_AHEAD}, ${ASK_SERVER}`);
  if (!action || replaying || event.ctrlKey || event.metaKey) return;
  const redraw = mayHaveChanged && action.matches(DRAWN_AHEAD);
  if (redraw || busy()) hold(event, () => action.click(), { redraw });
}, { capture: true });

// Escape closes a dialog or a popover, and would take a box away before it had reported.
addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key !== "Escape" || replaying || !target.matches?.("textarea")) return;
  const replay = () => target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  hold(event, replay, { redraw: false });
}, { capture: true });
