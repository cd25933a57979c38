// Keeps the browser's history to what the user did. Streamlit writes it whenever the server says.

const pushState = history.pushState.bind(history);
const replaceState = history.replaceState.bind(history);

// After Back or Forward, any write is a late answer to something earlier. It would erase Forward.
let browsing = false;
addEventListener("popstate", () => (browsing = true));
for (const name of ["pointerdown", "keydown", "click", "input", "drop"]) {
  addEventListener(name, () => (browsing = false), { capture: true });
}

// A page switch adds an entry with no query, and the server then writes the query.
// Folding the two into one lets Back return to the previous page in a single press.
let bareEntry = false;

history.pushState = (state, title, url) => {
  if (browsing) return;
  const target = new URL(url, location.href);
  const samePage = target.pathname === location.pathname;
  if (bareEntry && samePage && !location.search) replaceState(state, title, url);
  else pushState(state, title, url);
  bareEntry = !samePage && !target.search;
};

history.replaceState = (state, title, url) => browsing || replaceState(state, title, url);
