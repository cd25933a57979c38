// Things on a plot that can be dragged, or moved with the arrow keys: centres, cut lines.

import { add } from "./dom.js";
import { whenIdle } from "./gestures.js";
import { pixelOf, scales } from "./pointing.js";

const KEY_STEP_PX = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, low, length) => Math.min(low + length, Math.max(low, value));

export class Handles {
  constructor(frame, graph, send) {
    Object.assign(this, { frame, graph, send, buttons: [], handles: [], moved: new Map() });
  }

  show(handles) {
    this.handles = handles;
    while (this.buttons.length > handles.length) this.buttons.pop().remove();
    while (this.buttons.length < handles.length) {
      this.buttons.push(this.create(this.buttons.length));
    }
    this.place();
  }

  create(index) {
    const button = add(this.frame, "button", { type: "button" });
    button.onpointerdown = (event) => {
      button.setPointerCapture(event.pointerId);
      this.held = true;
    };
    button.onpointermove = (event) => this.held && this.move(index, pixelOf(event, this.graph));
    button.onlostpointercapture = () => {
      this.held = false;
      if (this.moved.has(index)) this.move(index, this.moved.get(index));
    };
    button.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      event.stopPropagation();
      const { x, y } = this.pixelOf(index);
      this.move(index, { x: x + KEY_STEP_PX * arrow[0], y: y + KEY_STEP_PX * arrow[1] });
    };
    return button;
  }

  pixelOf(index) {
    const { x = 0, y = 0 } = this.handles[index];
    return this.moved.get(index) ?? scales(this.graph).toPixels({ x, y });
  }

  move(index, { x, y }) {
    const { area, toData } = scales(this.graph);
    const pixel = { x: clamp(x, area.left, area.width), y: clamp(y, area.top, area.height) };
    // The handle stays where the user put it until the server has caught up.
    this.moved.set(index, pixel);
    this.place();
    this.send({ type: "drag", index, ...toData(pixel), settled: !this.held });
    this.stopWaiting ??= whenIdle(() => this.settle());
  }

  settle() {
    if (this.held) return;
    this.stopWaiting();
    this.stopWaiting = null;
    this.moved.clear();
    this.place();
  }

  place() {
    this.handles.forEach((handle, index) => {
      const { area } = scales(this.graph);
      const { x, y } = this.pixelOf(index);
      const kind = !("x" in handle) ? "level" : !("y" in handle) ? "upright" : "point";
      const inside = (kind === "level" || x === clamp(x, area.left, area.width)) &&
        (kind === "upright" || y === clamp(y, area.top, area.height));
      const button = this.buttons[index];
      button.className = `handle ${kind}`;
      button.hidden = !inside;
      button.title = `${handle.label}: drag, or use the arrow keys`;
      button.style.cssText = {
        point: `left:${x}px;top:${y}px`,
        level: `left:${area.left}px;top:${y}px;width:${area.width}px`,
        upright: `left:${x}px;top:${area.top}px;height:${area.height}px`,
      }[kind];
    });
  }
}
