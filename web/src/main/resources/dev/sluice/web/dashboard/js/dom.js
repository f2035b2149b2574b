// Builds the page. Data only ever becomes text nodes and attribute values, never markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      node.addEventListener(name.slice(2), value);
    } else {
      node.setAttribute(name, value);
    }
  }
  show(node, ...children);
  return node;
}

/** An element, from a tag with optional classes, as in 'p.notice.bad'. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const node = document.createElement(tag);
  node.classList.add(...classes);
  return fill(node, attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** Replaces a node's children. Lists are flattened, and false and null are left out. */
export function show(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => child !== false && child != null));
}

/** Leaves equal text alone, so that a selection survives and a screen reader stays quiet. */
export function setText(node, text) {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

export function button(label, onclick, attributes = {}) {
  return el('button', { type: 'button', onclick, ...attributes }, label);
}

export function failure(error) {
  return el('p.notice.bad', { role: 'alert' }, el('strong', {}, error.message), ' ', error.remedy);
}

/** A table that scrolls sideways on a narrow screen, also by keyboard. */
export function grid(label, headings, rows) {
  return el('div.grid', { tabindex: 0, role: 'region', 'aria-label': label },
    el('table', {},
      el('thead', {}, el('tr', {}, headings.map((heading) => el('th', { scope: 'col' }, heading)))),
      el('tbody', {}, rows.map((cells) => el('tr', {}, cells.map((cell) => el('td', {}, cell)))))));
}
