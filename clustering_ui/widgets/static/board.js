// The drawing board: a point, a brush and an eraser, by mouse, touch or keyboard.

import { add, setText } from "./dom.js";
import { busy } from "./gestures.js";

const PIXELS = 640;
const TOOLS = ["Point", "Brush", "Eraser"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const POINTS_PER_DAB = 4;

// These outlast the board, so that Undo works after a change of page, or a lesson's own drawing.
const earlier = [];
let latest = [];

export default class Board {
  constructor(host, send) {
    Object.assign(this, { send, points: [], cursor: null });
    const button = (row, textContent, onclick) =>
      add(row, "button", { type: "button", textContent, onclick });
    const tools = add(host, "div", { className: "row", role: "group", "aria-label": "Tool" });
    this.tools = TOOLS.map((name) => button(tools, name, () => this.choose(name)));
    this.canvas = add(host, "canvas", {
      width: PIXELS,
      height: PIXELS,
      tabIndex: 0,
      role: "application",
      "aria-label": "Drawing board. The arrow keys move the pen, and Space draws.",
    });
    const size = add(host, "label", { className: "row", textContent: "Size" });
    this.size = add(size, "input", { type: "range", min: 2, max: 15, value: 6 });
    const actions = add(host, "div", { className: "row" });
    this.undo = button(actions, "Undo", () => this.commit(earlier.pop()));
    button(actions, "Clear", () => {
      earlier.push(this.points);
      this.commit([]);
    });
    this.status = add(host, "p", { role: "status" });
    add(host, "p", { textContent: "By keyboard: the arrow keys move the pen, and Space draws." });
    this.choose("Brush");
    this.listen();
  }

  listen() {
    const { canvas } = this;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.drawing = true;
      earlier.push(this.points);
      this.aim(event);
      this.dab();
    });
    canvas.addEventListener("pointermove", (event) => {
      this.aim(event);
      const moved = this.drawing && Math.hypot(...this.cursor.map((v, i) => v - this.dabbed[i]));
      if (this.tool !== "Point" && moved > this.radius / 3) this.dab();
      else this.paint();
    });
    canvas.addEventListener("lostpointercapture", () => {
      this.drawing = false;
      this.commit(this.points);
    });
    canvas.addEventListener("pointerleave", () => {
      this.cursor = null;
      this.paint();
    });
    canvas.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow && event.key !== " " && event.key !== "Enter") return;
      event.preventDefault();
      this.cursor ??= [this.grid / 2, this.grid / 2];
      if (arrow) {
        this.cursor = this.cursor.map((v, i) =>
          Math.max(0, Math.min(this.grid - 1, v + (arrow[i] * this.grid) / 32))
        );
        return this.paint();
      }
      earlier.push(this.points);
      this.dab();
    });
  }

  update({ cells, grid, most }) {
    Object.assign(this, { grid, most });
    // The server's copy lags during a stroke, but wins after Back or a new link.
    if (!this.drawing && (!busy() || !this.started)) {
      this.points = Array.from(
        { length: cells.length / 2 },
        (_, i) => cells.slice(2 * i, 2 * i + 2),
      );
      if (latest.length && String(latest) !== String(cells)) earlier.push(latest);
      latest = this.points;
    }
    this.started = true;
    this.paint();
  }

  get radius() {
    return (this.size.value * this.grid) / 100;
  }

  choose(tool) {
    this.tool = tool;
    this.tools.forEach((button) => (button.ariaPressed = button.textContent === tool));
  }

  aim(event) {
    const box = this.canvas.getBoundingClientRect();
    const shares = [
      (event.clientX - box.left) / box.width,
      (box.bottom - event.clientY) / box.height,
    ];
    this.cursor = shares.map((share) => share * this.grid);
  }

  dab() {
    const [x, y] = (this.dabbed = this.cursor);
    if (this.tool === "Eraser") {
      return this.commit(this.points.filter((p) => Math.hypot(p[0] - x, p[1] - y) > this.radius));
    }
    const sprayed = () => {
      const [reach, angle] = [this.radius * Math.random() ** 0.7, 2 * Math.PI * Math.random()];
      return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
    };
    const fresh = this.tool === "Point"
      ? [[x, y]]
      : Array.from({ length: POINTS_PER_DAB }, sprayed);
    const inside = fresh.map((p) => p.map(Math.round)).filter((p) =>
      p.every((v) => v >= 0 && v < this.grid)
    );
    this.commit([...this.points, ...inside].slice(0, this.most));
  }

  commit(points) {
    this.points = latest = points;
    this.paint();
    this.send({ type: "draw", cells: points.flat(), settled: !this.drawing });
  }

  paint() {
    const pen = this.canvas.getContext("2d");
    const scale = PIXELS / this.grid;
    const circle = ([x, y], radius) => {
      pen.beginPath();
      pen.arc(x * scale, PIXELS - y * scale, radius, 0, 2 * Math.PI);
    };
    pen.clearRect(0, 0, PIXELS, PIXELS);
    pen.fillStyle = pen.strokeStyle = getComputedStyle(this.canvas).color;
    pen.lineWidth = 2;
    for (const point of this.points) {
      circle(point, 4.5);
      pen.fill();
    }
    if (this.cursor) {
      circle(this.cursor, this.tool === "Point" ? 10 : this.radius * scale);
      pen.stroke();
    }
    const count = this.points.length;
    this.undo.disabled = !earlier.length;
    setText(
      this.status,
      `${count.toLocaleString("en")} point${count === 1 ? "" : "s"}${
        count >= this.most ? ", the most that a link can hold" : ""
      }`,
    );
  }
}
