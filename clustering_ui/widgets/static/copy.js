// A link, with a button that copies it and a way to try it.

import { add } from "./dom.js";

export default class Copy {
  constructor(host) {
    this.box = add(host, "input", { readOnly: true, "aria-label": "Link" });
    this.box.onfocus = () => this.box.select();
    this.button = add(host, "button", { type: "button", "aria-live": "polite" });
    this.button.onclick = () => {
      this.box.select();
      // Unlike navigator.clipboard, this also works on a classroom's plain HTTP.
      const copied = document.execCommand("copy");
      this.button.textContent = copied ? "Copied" : "Press Ctrl+C";
      if (copied) this.button.focus();
    };
    this.trial = add(host, "a", { target: "_blank", rel: "noopener", textContent: "Try it" });
  }

  update({ link }) {
    if (link !== this.box.value) this.button.textContent = "Copy link";
    this.box.value = this.trial.href = link;
  }
}
