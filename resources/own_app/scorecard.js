const zoom = document.querySelector("dialog");
const articles = [...document.querySelectorAll("article[data-id]")];
const links = [...document.querySelectorAll("nav a")];

function showChosen() {
  const chosen = articles.find(({ dataset }) => `#${dataset.id}` === location.hash) ?? document.querySelector("[data-first]");
  articles.forEach((article, index) => {
    article.hidden = article !== chosen;
    links[index].ariaCurrent = article.hidden ? null : "true";
  });
  if (location.hash) chosen?.parentElement.scrollTo(0, 0);
}

async function copy(button) {
  const words = (button.dataset.words ??= button.textContent);
  await navigator.clipboard.writeText(button.dataset.copy);
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = words), 1200);
}

addEventListener("hashchange", showChosen);
addEventListener("click", ({ target }) => {
  if (zoom.open) zoom.close();
  else if (target.matches("[data-copy]")) copy(target);
  else if (target.matches("figure img")) {
    zoom.firstElementChild.src = target.src;
    zoom.showModal();
  }
});
showChosen();
