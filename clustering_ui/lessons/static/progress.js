// Keeps lesson progress in localStorage, an entry a step, so that two tabs never undo each other.

const PREFIX = "clustering-lab/progress/";

const tried = new Set();
const saved = new Set();
let blocked = false;

/** Storage throws when it is full or the browser forbids it. */
function guarded(action) {
  try {
    action();
  } catch {
    blocked = true;
  }
}

export default class Progress {
  constructor(host, send) {
    Object.assign(this, { host, send });
    this.onStorage = (event) => (event.key ?? PREFIX).startsWith(PREFIX) && this.report();
    addEventListener("storage", this.onStorage);
  }

  update(props) {
    const first = !this.props;
    this.props = props;
    const fresh = props.changes.filter(({ stamp }) => !tried.has(stamp));
    for (const { key, stamp, text } of fresh) {
      tried.add(stamp);
      guarded(() => {
        if (text === null) localStorage.removeItem(PREFIX + key);
        else localStorage.setItem(PREFIX + key, text);
        saved.add(stamp);
      });
    }
    if (first || fresh.length || !props.loaded) this.report();
  }

  report() {
    const entries = {};
    guarded(() => {
      for (const key of this.props.keys) {
        const text = localStorage.getItem(PREFIX + key);
        if (text && text.length <= this.props.longest) entries[key] = text;
      }
    });
    const stamps = this.props.changes.map(({ stamp }) => stamp).filter((stamp) => saved.has(stamp));
    this.send({ type: "stored", entries, saved: stamps, blocked });
  }

  destroy() {
    removeEventListener("storage", this.onStorage);
  }
}
