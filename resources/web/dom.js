// Building elements, and changing them in place.

export const byId = id => document.getElementById(id);
export const byTestId = id => document.querySelector(`[data-testid="${CSS.escape(id)}"]`);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];
export const isTouchScreen = () => matchMedia('(pointer: coarse)').matches;

// For JSON.stringify: half of a surrogate pair has no UTF-8.
export const wellFormed = (_, value) => (typeof value === 'string' ? value.toWellFormed() : value);

// Children that are strings stay text. Empty children and attributes are left out.
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) made.setAttribute(name, value);
  made.append(...children.flat().filter(Boolean));
  return made;
}

// Only for markup that the view model made: Markdown blocks and icons.
export function parse(html) {
  const template = document.createElement('template');
  template.innerHTML = html;
  return template.content;
}

// Makes `parent` hold these children with the fewest changes, so that focus and a selection survive.
export function fill(parent, ...children) {
  const wanted = children.flat().filter(Boolean).map(child => (typeof child === 'string' ? new Text(child) : child));
  wanted.forEach((child, index) => {
    const present = parent.childNodes[index];
    if (present) morph(present, child);
    else parent.append(child);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function morph(present, wanted) {
  if (present.nodeName !== wanted.nodeName) return present.replaceWith(wanted);
  if (present.isEqualNode(wanted)) return;
  if (present.nodeType !== Node.ELEMENT_NODE) {
    let kept = 0;
    const [old, fresh] = [present.data, wanted.data];
    while (kept < old.length && old[kept] === fresh[kept]) kept++;
    return present.replaceData(kept, old.length - kept, fresh.slice(kept));
  }
  for (const name of present.getAttributeNames()) if (!wanted.hasAttribute(name)) present.removeAttribute(name);
  for (const { name, value } of wanted.attributes) if (present.getAttribute(name) !== value) present.setAttribute(name, value);
  fill(present, [...wanted.childNodes]);
}
