/** Appends a new element to `parent`. Names with a hyphen, and `role`, become attributes. */
export function add(parent, tag, properties = {}) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") element.setAttribute(name, value);
    else element[name] = value;
  }
  return parent.appendChild(element);
}

export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
