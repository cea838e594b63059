// The test report's filter, sliders, copy buttons and picture viewer.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// The folder may have been renamed or downloaded since it was written, so commands name it as it is now.
function reportFolder() {
  const folder = decodeURIComponent(location.pathname).replace(/\/[^/]*$/, "");
  if (location.protocol !== "file:") return folder.split("/").pop();
  return folder.replace(/^\/(?=[A-Za-z]:)/, "");
}

function shellQuoted(path) {
  if (/^[\w@%+=:,./-]+$/.test(path)) return path;
  return /^[A-Za-z]:/.test(path) ? `"${path}"` : `'${path.replaceAll("'", `'"'"'`)}'`;
}

if (reportFolder()) for (const place of all(".folder")) place.textContent = shellQuoted(reportFolder());

for (const slider of all(".slider")) {
  const shot = slider.closest(".shot");
  const [expected, actual, range] = slider.children;
  expected.src = shot.querySelector(".expected").src;
  actual.src = shot.querySelector(".actual").src;
  range.oninput = () => slider.style.setProperty("--at", `${range.value}%`);
}

for (const steps of all(".steps:has(.failed)")) {
  steps.scrollTop = all(".failed", steps).at(-1).offsetTop - steps.clientHeight / 2;
}

document.querySelector("[type=search]")?.addEventListener("input", ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/);
  const cards = all(".scenario");
  for (const card of cards) card.hidden = !words.every((word) => card.dataset.words.toLowerCase().includes(word));
  document.querySelector(".no-match").hidden = cards.some((card) => !card.hidden);
});

const viewer = document.querySelector("dialog");
const pane = viewer.querySelector(".pane");
const picture = pane.firstElementChild;
let scale = 1;

// Keeps the picture's point (x, y), in its own pixels, in the middle of the pane.
function zoomTo(wanted, x, y) {
  x ??= (pane.scrollLeft + pane.clientWidth / 2 - picture.offsetLeft) / scale;
  y ??= (pane.scrollTop + pane.clientHeight / 2 - picture.offsetTop) / scale;
  scale = Math.min(32, Math.max(0.5, wanted));
  picture.style.width = `${picture.naturalWidth * scale}px`;
  viewer.querySelector("output").textContent = `${scale * 100}%`;
  pane.scrollTo(x * scale - pane.clientWidth / 2, y * scale - pane.clientHeight / 2);
}

async function show(source) {
  picture.src = source.src;
  for (const tab of all(".tabs button", viewer)) tab.ariaPressed = tab.textContent === source.alt;
  await picture.decode();
}

async function view(source, event) {
  const tabs = all("figure > img", source.closest(".views, .strip")).map((other) =>
    Object.assign(document.createElement("button"), { textContent: other.alt, onclick: () => show(other) }),
  );
  viewer.querySelector(".tabs").replaceChildren(...tabs);
  viewer.showModal();
  await show(source);
  const share = source.naturalWidth / source.clientWidth;
  zoomTo(2, event.offsetX * share, event.offsetY * share);
}

viewer.onkeydown = ({ key }) => {
  const factor = { "+": 2, "=": 2, "-": 0.5 }[key];
  if (factor) zoomTo(scale * factor);
};

picture.onclick = ({ clientX, clientY, shiftKey }) => {
  const box = picture.getBoundingClientRect();
  const share = picture.naturalWidth / box.width;
  zoomTo(shiftKey ? scale / 2 : scale * 2, (clientX - box.left) * share, (clientY - box.top) * share);
};

document.onclick = async (event) => {
  const { target } = event;
  if (target.matches("figure > img")) await view(target, event);
  else if (target.matches("[data-zoom]")) zoomTo(scale * Number(target.dataset.zoom));
  else if (target.matches("[data-close]")) viewer.close();
  else if (target.matches("[data-copy]")) {
    getSelection().selectAllChildren(target.previousElementSibling);
    await navigator.clipboard?.writeText(target.previousElementSibling.textContent);
  }
};
