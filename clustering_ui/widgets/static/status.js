// Ends every panel: acknowledges gestures, polls for unfinished jobs and shows progress.

import { add, setText } from "./dom.js";
import { busy, heard } from "./gestures.js";
import "./history.js";
import { CONTAINER } from "./markup.js";
import { onReconnect } from "./reconnect.js";
import { registerPanel } from "./waiting.js";

const FIRST_POLL_MS = 40;
const SLOWEST_POLL_MS = 600;
const WORKING = "Working…";
const TURNED_AWAY = "The server is busy. Waiting for a turn…";

export default class Status {
  constructor(host, send) {
    this.host = host;
    this.send = send;
    this.note = add(host, "span", { role: "status", textContent: WORKING });
    // Only this poll runs the whole page; a panel's would name a fragment that is gone.
    if (host.closest(".st-key-status-page")) this.watcher = onReconnect(() => send.poll());
    registerPanel(host.closest(CONTAINER), send);
  }

  update({ waiting, busy: turnedAway, heard: id }) {
    heard(id);
    setText(this.note, turnedAway ? TURNED_AWAY : WORKING);
    clearTimeout(this.timer);
    this.host.dataset.waiting = Boolean(waiting);
    if (!waiting) this.delay = FIRST_POLL_MS;
    else this.schedule(this.delay ?? FIRST_POLL_MS);
  }

  schedule(delay) {
    this.timer = setTimeout(() => {
      if (busy()) return this.schedule(delay);
      this.delay = Math.min(SLOWEST_POLL_MS, delay * 1.4);
      this.send.poll();
      // In case this poll is lost, as it is when the connection drops.
      this.schedule(5000);
    }, delay);
  }

  destroy() {
    this.watcher?.disconnect();
    clearTimeout(this.timer);
  }
}
