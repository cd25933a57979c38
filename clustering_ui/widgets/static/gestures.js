// Sends gestures to the server one at a time, so that a drag never builds a backlog.

const GIVE_UP_MS = 4000;

const queue = [];
const idleListeners = new Set();
const answerListeners = [];
let inFlight = null;
let timer;
let count = 0;

/** A component's `send`. A newer gesture replaces a waiting one of its type, unless `keep`. */
export function sender(trigger) {
  const send = (gesture, { keep = false } = {}) => {
    const last = queue.at(-1);
    if (last?.trigger === trigger && last.gesture.type === gesture.type && !last.keep) queue.pop();
    queue.push({ trigger, gesture, keep });
    if (inFlight === null) sendNext();
  };
  send.poll = () => trigger({ type: "poll" });
  return send;
}

function sendNext() {
  clearTimeout(timer);
  answerListeners.splice(0).forEach((listener) => listener());
  const next = queue.shift();
  inFlight = next ? `${performance.timeOrigin}-${++count}` : null;
  document.documentElement.dataset.gesture = inFlight ?? "";
  if (next) {
    // The panel may have left the page, in which case no answer ever comes.
    timer = setTimeout(sendNext, GIVE_UP_MS);
    next.trigger({ ...next.gesture, id: inFlight });
  } else {
    idleListeners.forEach((listener) => listener());
  }
}

/** The server has finished the rerun that followed this gesture. */
export function heard(id) {
  if (id !== null && id === inFlight) sendNext();
}

/** Resolves when the gesture in flight, if any, has been answered in full. */
export const answered = () =>
  new Promise((resolve) => (busy() ? answerListeners.push(resolve) : resolve()));

export const busy = () => inFlight !== null;

/** Calls `listener` whenever all gestures have been answered. Returns how to stop. */
export function whenIdle(listener) {
  idleListeners.add(listener);
  return () => idleListeners.delete(listener);
}

// Back and Forward overrule every gesture before them. One that is already on its way may still
// reach the server second, so the address is announced again once it has been answered.
addEventListener("popstate", async () => {
  if (!busy()) return;
  queue.length = 0;
  await answered();
  if (!busy()) dispatchEvent(new PopStateEvent("popstate"));
});
