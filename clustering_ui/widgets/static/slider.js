// A range input that reports while it is dragged.

import { add } from "./dom.js";
import { busy, whenIdle } from "./gestures.js";

const LOG_STEPS_PER_DECADE = 20;

export default class Slider {
  constructor(host, send) {
    this.host = host;
    this.send = send;
    const label = add(host, "label");
    this.name = add(label, "span", { className: "name" });
    this.input = add(label, "input", { type: "range", role: "slider" });
    this.output = add(host, "span", { className: "value", "aria-hidden": true });
    this.box = add(host, "input", { type: "number", hidden: true });

    this.input.oninput = () => this.report(this.toValue(Number(this.input.value)));
    this.input.addEventListener("pointerdown", () => (this.held = true));
    this.input.addEventListener("keydown", (event) => (this.held = event.repeat));
    for (const name of ["pointerup", "pointercancel", "keyup", "blur"]) {
      this.input.addEventListener(name, () => this.release());
    }
    this.box.onchange = () => {
      if (this.box.value !== "" && this.box.reportValidity()) this.report(Number(this.box.value));
    };
    this.destroy = whenIdle(() => this.showServerValue());
  }

  update(props) {
    const span = `${props.low} ${props.high}`;
    if (span !== this.span) [this.span, this.low, this.high] = [span, props.low, props.high];
    this.props = props;
    this.name.textContent = props.label;
    this.input.setAttribute("aria-label", props.label);
    this.host.title = this.input.ariaDescription = props.help;
    this.box.hidden = !props.limits;
    this.output.hidden = Boolean(props.limits);
    if (props.limits) {
      [this.box.min, this.box.max] = props.limits;
      this.box.step = props.whole ? 1 : "any";
      this.box.setAttribute("aria-label", `Type ${props.label}`);
    }
    if (!busy() || this.value === undefined) this.showServerValue();
  }

  showServerValue() {
    if (this.held) return;
    const { value, step, logarithmic } = this.props;
    // A link may ask for more than the usual range. It then stays wide, or it would shrink mid-drag.
    this.high = Math.max(this.high, value);
    this.input.min = this.toPosition(this.low);
    this.input.max = this.toPosition(this.high);
    this.input.step = logarithmic ? 1 : step;
    this.input.value = this.toPosition(value);
    this.show(value);
  }

  toPosition(value) {
    return this.props.logarithmic ? Math.round(Math.log10(value) * LOG_STEPS_PER_DECADE) : value;
  }

  toValue(position) {
    if (!this.props.logarithmic) return position;
    const value = Number((10 ** (position / LOG_STEPS_PER_DECADE)).toPrecision(2));
    return Math.min(this.high, Math.max(this.low, this.props.whole ? Math.round(value) : value));
  }

  show(value) {
    this.value = value;
    const plain = value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e10);
    const digits = plain
      ? value.toLocaleString("en", { maximumSignificantDigits: this.props.whole ? 10 : 4 })
      : value.toExponential(1);
    const text = (value === 0 && this.props.zero) || digits;
    this.output.textContent = text;
    this.box.value = value;
    this.input.setAttribute("aria-valuenow", value);
    this.input.setAttribute("aria-valuetext", text);
  }

  report(value) {
    this.show(value);
    this.unsettled = this.held;
    this.send({ type: "slide", value, settled: !this.held });
  }

  release() {
    this.held = false;
    if (this.unsettled) this.report(this.value);
  }
}
