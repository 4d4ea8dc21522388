// All elements are created here. A string only ever becomes text, never markup.

const SVG = "http://www.w3.org/2000/svg";

function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

/** `h("p.note", {lang: "fr"}, "text", child)`. Children that are false or null are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const all = { class: classes.join(" ") || null, ...attributes };
  return populate(document.createElement(tag), all, children);
}

export function svg(tag, attributes = {}, ...children) {
  return populate(document.createElementNS(SVG, tag), attributes, children);
}

export function icon(path) {
  const attributes = { class: "icon", viewBox: "0 0 20 20", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: path }));
}

export function iconButton(label, path, onclick) {
  const attributes = { type: "button", title: label, "aria-label": label, onclick };
  return h("button.square", attributes, icon(path));
}

export function table(kind, headings, rows) {
  const head = h("tr", {}, headings.map((heading) => h("th", { scope: "col" }, heading)));
  const body = rows.map((cells) => h("tr", {}, cells.map((cell) => h("td", {}, cell))));
  return h(`table.${kind}`, {}, h("thead", {}, head), h("tbody", {}, body));
}

/** Announces a text to screen readers. */
export function announce(text) {
  document.getElementById("status").textContent = text;
}
