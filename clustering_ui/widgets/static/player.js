// Plays a story's frames. The server hears only where the player comes to rest.

import { decoder, inflate } from "./decode.js";
import { add, setText } from "./dom.js";
import { answered, busy } from "./gestures.js";
import { Plot } from "./plot.js";
import { watchedChanges } from "./watching.js";

const SPEEDS = { "½×": 1800, "1×": 900, "2×": 450, "4×": 200 };
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };
// Where the arrow keys already mean something.
const OWN_ARROWS =
  "input, select, textarea, canvas, [role=radio], [role=combobox], [role=grid], [role=tab]";

function read(encoded) {
  if (!encoded) return null;
  const { value, resolve } = decoder()(encoded);
  return resolve(value);
}

function overlaid(figure, sentence, extras) {
  figure.sentence = sentence;
  for (const extra of extras.filter(Boolean)) {
    figure.data.push(...extra.data);
    figure.layout.shapes = [...(figure.layout.shapes ?? []), ...(extra.layout.shapes ?? [])];
    figure.handles.push(...extra.handles);
  }
  return figure;
}

export default class Player {
  constructor(host, send) {
    Object.assign(this, { host, send, step: 0, plots: [], decode: decoder() });
    this.stage = add(host, "div", { className: "stage" });
    this.side = add(host, "div", { className: "side" });
    const bar = add(this.side, "div", {
      className: "transport",
      role: "group",
      "aria-label": "Player",
    });
    const button = (name, textContent, onclick) =>
      add(bar, "button", { type: "button", title: name, "aria-label": name, textContent, onclick });
    this.previous = button("Previous step", "‹", () => this.go(this.step - 1));
    this.play = button("Play", "Play", () => (this.playing ? this.go(this.step) : this.start()));
    this.next = button("Next step", "›", () => this.go(this.step + 1));
    this.play.className = "play";
    this.scrubber = add(bar, "input", {
      type: "range",
      role: "slider",
      "aria-label": "step",
      min: 0,
    });
    this.scrubber.oninput = () => this.go(Number(this.scrubber.value), { rest: false });
    this.scrubber.onchange = () => this.go(this.step);
    this.counter = add(bar, "span", { className: "counter", "aria-hidden": true });
    this.speed = add(bar, "select", { "aria-label": "Speed", title: "Speed" });
    for (const name of Object.keys(SPEEDS)) {
      this.speed.add(new Option(name, name, false, name === "1×"));
    }
    this.spoken = add(this.side, "div", { "aria-live": "polite", "aria-atomic": true });
    this.place = add(this.spoken, "span", { className: "unseen" });
    this.sentence = add(this.spoken, "p", { className: "sentence" });
    this.code = add(this.side, "ol", { className: "pseudocode", "aria-label": "Pseudocode" });

    this.onKey = (event) => {
      const plain =
        !(event.altKey || event.ctrlKey || event.metaKey || event.target.closest(OWN_ARROWS));
      if (plain && event.key in ARROWS) {
        this.go(this.step + ARROWS[event.key], { rest: !event.repeat });
      }
    };
    this.onKeyUp = (event) => event.key in ARROWS && !this.playing && this.rest();
    document.addEventListener("keydown", this.onKey);
    document.addEventListener("keyup", this.onKeyUp);
  }

  async update(props) {
    const before = this.props;
    this.props = props;
    this.host.dataset.loading = true;
    if (props.story !== this.encoded) watchedChanges();
    const text = props.story && props.story !== this.encoded ? await inflate(props.story) : null;
    await answered();
    if (this.props !== props) return;
    const newStory = props.story !== this.encoded;
    if (newStory) this.load(props.story, text);
    // The server's step may be an echo of one that the user has already left.
    if (newStory || (props.step !== before?.step && !busy() && !this.playing)) {
      this.step = this.reported = Math.min(props.step, this.last);
    }
    props.heights.forEach((height, figure) => {
      const send = (gesture, how) => this.send({ ...gesture, figure, step: this.step }, how);
      this.plots[figure] ??= new Plot(figure ? this.side : this.stage, send);
      this.plots[figure].configure({
        height,
        gestures: props.gestures,
        draggable: props.draggable,
      });
    });
    const extras = JSON.stringify([props.overlays, props.ending]);
    if (newStory || extras !== this.extras || this.step !== this.shown) await this.show();
    this.extras = extras;
    this.host.dataset.loading = false;
  }

  load(encoded, text) {
    this.pause();
    this.encoded = encoded;
    this.story = text && this.decode(text);
    this.last = this.story ? this.story.value.frames.length - 1 : 0;
    this.scrubber.max = this.last;
    this.code.replaceChildren();
    for (const textContent of this.story?.value.pseudocode ?? []) {
      add(this.code, "li", { textContent });
    }
  }

  async show() {
    const { step, story, props } = this;
    const frame = story?.value.frames[step];
    const figure = (index) => () => {
      const ending = index === 0 && step === this.last ? props.ending : null;
      return frame &&
        overlaid(
          story.resolve(frame.figures[index]),
          frame.sentence,
          [props.overlays[index], ending].map(read),
        );
    };
    this.shown = step;
    const turn = (this.turn = {});
    const drawn = this.plots[0].show(figure(0));
    this.scrubber.value = step;
    this.previous.setAttribute("aria-disabled", step === 0);
    this.next.setAttribute("aria-disabled", step === this.last);
    setText(this.counter, `${step} / ${this.last}`);
    setText(this.place, story ? `Step ${step} of ${this.last}.` : "");
    setText(this.sentence, frame?.sentence ?? "");
    [...this.code.children].forEach((
      line,
      i,
    ) => (line.ariaCurrent = i === frame?.line ? "step" : null));
    await drawn;
    // The main figure is painted first; the small ones follow in the next frame.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    if (this.turn !== turn) return;
    await Promise.all(this.plots.slice(1).map((plot, i) => plot.show(figure(i + 1))));
  }

  go(step, { rest = true } = {}) {
    if (!this.story) return;
    this.pause();
    this.step = Math.max(0, Math.min(this.last, step));
    if (this.step !== this.shown) this.show();
    if (rest) this.rest();
  }

  rest() {
    if (this.step !== this.reported) this.send({ type: "step", step: this.reported = this.step });
  }

  start() {
    if (!this.story) return;
    this.setPlaying(true);
    this.step = this.step === this.last ? 0 : this.step + 1;
    this.tick();
  }

  async tick() {
    const run = (this.run = {});
    const due = new Promise((resolve) => setTimeout(resolve, SPEEDS[this.speed.value]));
    await this.show();
    if (this.step === this.last) return this.go(this.step);
    await due;
    if (this.run !== run) return;
    this.step += 1;
    this.tick();
  }

  pause() {
    this.run = null;
    this.setPlaying(false);
  }

  setPlaying(playing) {
    this.host.dataset.playing = this.playing = playing;
    // Fast play would outrun speech, so only the step at which it stops is announced.
    this.spoken.ariaBusy = playing && SPEEDS[this.speed.value] < SPEEDS["1×"];
    this.play.ariaLabel = this.play.title = this.play.textContent = playing ? "Pause" : "Play";
  }

  destroy() {
    this.pause();
    document.removeEventListener("keydown", this.onKey);
    document.removeEventListener("keyup", this.onKeyUp);
    this.plots.forEach((plot) => plot.destroy());
  }
}
