// Keeps a lesson's task in view while the sidebar is shut, and scrolls to the part it is about.

import { add, setText } from "./dom.js";
import { CLOSE_SIDEBAR, OPEN_SIDEBAR } from "./markup.js";

// Figures above the target go on arriving for a while, and each one moves it.
const FOLLOW_MS = 8000;
const USER_EVENTS = ["wheel", "pointerdown", "keydown"];

function openPanel() {
  document.querySelector(OPEN_SIDEBAR)?.click();
}

// On a phone the sidebar covers the page, and would stay open after a link in it was followed.
document.addEventListener("click", (event) => {
  if (event.target.closest?.(".st-key-task a") && matchMedia("(max-width: 768px)").matches) {
    document.querySelector(CLOSE_SIDEBAR)?.click();
  }
});

export default class Task {
  constructor(host) {
    Object.assign(host, { role: "region", ariaLabel: "Your task" });
    this.text = add(host, "p");
    add(host, "button", { type: "button", textContent: "Open the task", onclick: openPanel });
    this.stop = () => clearInterval(this.timer);
    USER_EVENTS.forEach((name) => addEventListener(name, this.stop, { capture: true }));
  }

  update({ step, text, target }) {
    setText(this.text, text);
    // Screen readers should hear feedback and hints as they appear.
    document.querySelector(".st-key-task")?.setAttribute("aria-live", "polite");
    if (step === this.step) return;
    this.step = step;
    this.stop();
    if (!target) return;
    const until = performance.now() + FOLLOW_MS;
    this.timer = setInterval(() => {
      document.querySelector(`.st-key-${CSS.escape(target)}`)?.scrollIntoView();
      const working = document.querySelector("[data-waiting=true]");
      if (performance.now() > until && !working) this.stop();
    }, 150);
  }

  destroy() {
    this.stop();
    USER_EVENTS.forEach((name) => removeEventListener(name, this.stop, { capture: true }));
  }
}
