// Gives each mounted component one long-lived instance of its module's class.
// A class has `constructor(host, send)`, `update(props)` and, if it needs one, `destroy()`.

import { sender } from "./gestures.js";

const mounted = new WeakMap();
// Importing even a loaded module takes a turn of the event loop, and a frame may come in between.
const views = {};

export default async function mount({ data: { module }, parentElement }) {
  const View = views[module] ??= (await import(`./${module}.js`)).default;
  // Calls that waited for a module may resume in any order, so each shows the newest data.
  const { data, setTriggerValue } = parentElement.newest;
  if (!parentElement.isConnected) return;
  let entry = mounted.get(parentElement);
  if (!entry) {
    const host = parentElement.appendChild(document.createElement("div"));
    host.className = `lab-${data.module}`;
    // Lets a style sheet ask whether this kind of component is on the page, without a :has().
    document.body.classList.add(`has-${data.module}`);
    entry = { host };
    entry.view = new View(host, sender((gesture) => entry.trigger("gesture", gesture)));
    mounted.set(parentElement, entry);
  }
  entry.trigger = setTriggerValue;
  entry.view.update(data.props);
  return () => {
    // Streamlit also calls this when newer data arrive while a module is still loading.
    if (parentElement.isConnected) return;
    entry.view.destroy?.();
    entry.host.remove();
    const others = document.querySelector(`.${entry.host.className}`);
    document.body.classList.toggle(`has-${data.module}`, Boolean(others));
    mounted.delete(parentElement);
  };
}
