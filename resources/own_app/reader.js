// Reads a chat page as a person would, with no knowledge of the app. It runs in an isolated world, so the page can
// neither see nor disturb it, and it changes nothing in the document.
globalThis.anchorlab ??= (() => {
  const DOCUMENT_ID = `${performance.timeOrigin}`;
  const UNREAD = new Set(["SCRIPT", "STYLE", "NOSCRIPT", "TEMPLATE", "HEAD", "OPTION", "svg"]);
  const FIELDS = "textarea, input, [contenteditable]:not([contenteditable=false]), [role=textbox]";
  const CONTROLS = "button, a[href], summary, input[type=submit], input[type=button], [role=button], [onclick]";
  const DIALOGS = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
  const SIDES = "nav, aside, [role=navigation], [role=complementary]";
  const HEADINGS = "header, h1, h2, [role=banner], [role=heading]";
  const NOT_A_COMPOSER = /search|filter|e-?mail|user ?name|your name|api.?key|account|log.?in|code|token|system|搜索/i;
  const A_COMPOSER = /message|ask|chat|prompt|say|reply|消息|输入/i;
  const TOAST_CLASS = /(^|[\s_-])(toast(er|ify)?|snackbar|notification)($|[\s_-])/i;
  const ERROR_CLASS = /(^|[\s_-])(error|danger|failed|failure|warning)($|[\s_-])/i;

  const frameDocument = (element) => (element.tagName === "IFRAME" ? element.contentDocument : null);

  // Children as they are drawn: through shadow roots, slots and frames of the same origin.
  function childrenOf(node) {
    if (node.tagName === "SLOT" && node.assignedNodes().length) return node.assignedNodes();
    return (node.shadowRoot ?? frameDocument(node) ?? node).childNodes;
  }

  function parentOf(node) {
    const parent = node.assignedSlot ?? node.parentNode;
    return parent?.host ?? (parent?.nodeType === Node.DOCUMENT_NODE ? parent.defaultView?.frameElement : parent);
  }

  function* ancestry(node) {
    for (; node; node = parentOf(node)) if (node.nodeType === Node.ELEMENT_NODE) yield node;
  }

  const isInside = (node, outer) => [...ancestry(node)].includes(outer);
  const styleOf = (element) => element.ownerDocument.defaultView.getComputedStyle(element);

  function boxOf(element) {
    let { x, y, width, height } = element.getBoundingClientRect();
    const frame = element.ownerDocument.defaultView.frameElement;
    if (frame) ({ x, y } = ((outer) => ({ x: x + outer.x, y: y + outer.y }))(boxOf(frame)));
    return { x, y, width, height };
  }

  function isHidden(element, style) {
    if (style.display === "contents") return false;
    if (style.display === "none" || style.opacity === "0" || !element.checkVisibility()) return true;
    if (style.overflow === "visible" || style.display === "inline" || element.matches("html, body")) return false;
    const { width, height } = element.getBoundingClientRect(); // text for screen readers, and collapsed panels
    return width <= 1 || height <= 1;
  }

  // Every element that is drawn, in order, with its style.
  function drawnElements() {
    const drawn = new Map();
    (function visit(element) {
      if (UNREAD.has(element.tagName)) return;
      const style = styleOf(element);
      if (isHidden(element, style)) return;
      drawn.set(element, style);
      for (const child of childrenOf(element)) if (child.nodeType === Node.ELEMENT_NODE) visit(child);
    })(document.documentElement);
    return drawn;
  }

  function matching(drawn, selector) {
    const isSeen = (element) => drawn.get(element).visibility === "visible" && boxOf(element).width > 0;
    return [...drawn.keys()].filter((element) => element.matches(selector) && isSeen(element));
  }

  function elementAt(x, y) {
    let found = document.elementFromPoint(x, y);
    while (found) {
      const frame = frameDocument(found) && boxOf(found);
      const inner = (found.shadowRoot ?? frameDocument(found))?.elementFromPoint(x - (frame?.x ?? 0), y - (frame?.y ?? 0));
      if (!inner || inner === found) break;
      found = inner;
    }
    return found;
  }

  function nameOf(element) {
    const root = element.getRootNode();
    const labelledBy = root.getElementById?.(element.getAttribute("aria-labelledby") ?? "");
    const words = element.matches(FIELDS)
      ? [...(element.labels ?? [])].map((label) => label.innerText)
      : [element.innerText, element.querySelector("[aria-label]")?.ariaLabel, element.querySelector("img")?.alt];
    const attributes = ["aria-label", "title", "placeholder", "data-placeholder"].map((name) => element.getAttribute(name));
    const value = element.matches("input[type=submit], input[type=button]") && element.value;
    const parts = [...words, value, labelledBy?.innerText, ...attributes].filter(Boolean).map((part) => part.trim());
    return [...new Set(parts)].filter(Boolean).join("\n").slice(0, 200);
  }

  // What its author called it, for controls with an icon and no words.
  function hintsOf(element) {
    const icon = element.querySelector("svg, i");
    const classes = [element, icon].flatMap((each) => [...(each?.classList ?? [])]).filter((name) => !/[:[]/.test(name));
    return [element.id, element.getAttribute("name"), element.dataset?.testid, ...classes].filter(Boolean).join(" ");
  }

  const isEnabled = (element) =>
    !element.matches(":disabled, [aria-disabled=true], [readonly], [contenteditable=false]");

  // Where to click it, and whether something else would take the click.
  function targetOf(element) {
    const { x, y, width, height } = boxOf(element);
    const point = { x: x + width / 2, y: y + height / 2 };
    const hit = elementAt(point.x, point.y);
    const isPlaceholder = hit && element.matches(FIELDS) && isInside(hit, parentOf(element)) && boxOf(hit).height <= 2 * height;
    return { ...point, is_reachable: Boolean(hit && (isInside(hit, element) || isPlaceholder)), is_enabled: isEnabled(element) };
  }

  function findComposer(drawn, selector, hasPassword) {
    if (selector) return matching(drawn, selector).at(-1);
    const rank = (field) => {
      const { x, y, width, height } = boxOf(field);
      const words = `${nameOf(field)} ${field.id} ${field.getAttribute("name") ?? ""}`;
      const isLine = field.tagName === "INPUT";
      const isNamed = A_COMPOSER.test(words);
      if (width < 40 || height < 8 || x + width <= 0 || x >= innerWidth) return null;
      if (isLine && (field.type !== "text" || field.matches("[role=combobox], [role=listbox]"))) return null;
      if (isLine && (NOT_A_COMPOSER.test(words) || (hasPassword && !isNamed))) return null;
      const isAside = [...ancestry(field)].some((each) => each.matches(`${SIDES}, ${DIALOGS}`));
      const doubts = Number(isLine && !isNamed) + Number(isAside) + Number(/system/i.test(words));
      return { field, score: y + height - doubts * 1e6 };
    };
    const ranked = matching(drawn, FIELDS).map(rank).filter(Boolean);
    return ranked.sort((one, other) => one.score - other.score).at(-1)?.field;
  }

  // Sidebars, titles and notifications repeat what was said, so they are read apart from the thread.
  function isBeside(element, style, around, composerBox) {
    if (around.has(element)) return false;
    if (element.matches(SIDES) && !element.querySelector("[role=log]")) return true;
    const { x, y, width, height } = boxOf(element);
    if (width > 0 && (x + width <= 0 || x >= innerWidth)) return true;
    if (element.matches(DIALOGS) || TOAST_CLASS.test(element.getAttribute("class") ?? "")) return true;
    if (style.position === "fixed" && (height < innerHeight * 0.3 || style.pointerEvents === "none")) return true;
    const isTitle = element.matches(HEADINGS) || /title|header|topbar/i.test(`${element.id} ${element.className}`);
    if (isTitle && height > 0 && height < 100 && y >= 0 && y < 80) return true;
    if (!composerBox || height < innerHeight * 0.6 || width > innerWidth * 0.36) return false;
    return x + width <= composerBox.x + 1 || x >= composerBox.x + composerBox.width - 1;
  }

  const palette = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const redness = new Map();

  function isRed(colour) {
    if (!redness.has(colour)) {
      palette.clearRect(0, 0, 1, 1);
      palette.fillStyle = colour;
      palette.fillRect(0, 0, 1, 1);
      const [red, green, blue, alpha] = palette.getImageData(0, 0, 1, 1).data;
      redness.set(colour, alpha > 20 && red > 130 && red > 1.5 * green && red > 1.5 * blue && green < blue + 60);
    }
    return redness.get(colour);
  }

  function looksLikeError(element, style, selector) {
    if (selector) return element.matches(selector);
    const isMarked = element.matches("[role=alert], [data-type=error]") || ERROR_CLASS.test(element.getAttribute("class") ?? "");
    return isMarked || isRed(style.backgroundColor);
  }

  function readText(drawn, composer, selectors) {
    const around = new Set(ancestry(composer));
    const composerBox = composer && boxOf(composer);
    const text = { thread: "", beside: "", alerts: "" };
    (function visit(element, part, isAlert) {
      const style = drawn.get(element);
      if (!style || element === composer) return;
      const isBlock = element.tagName === "BR" || !["inline", "inline-block", "contents"].includes(style.display);
      if (selectors.thread) part = element.matches(selectors.thread) ? "thread" : part;
      else if (part === "thread" && isBlock && isBeside(element, style, around, composerBox)) part = "beside";
      const beginsAlert = !isAlert && !around.has(element) && looksLikeError(element, style, selectors.error);
      const add = (words) => {
        text[part] += words;
        if (isAlert || beginsAlert || words === "\n" || (!selectors.error && isRed(style.color))) text.alerts += words;
      };
      if (isBlock || beginsAlert) add("\n");
      if (element.tagName === "TEXTAREA") add(element.value);
      else
        for (const child of childrenOf(element)) {
          if (child.nodeType !== Node.TEXT_NODE) visit(child, part, isAlert || beginsAlert);
          else if (style.visibility === "visible") add(child.data.replace(/\s+/g, " "));
        }
      if (isBlock || beginsAlert) add("\n");
    })(document.documentElement, selectors.thread ? "beside" : "thread", false);
    const lines = (all) => all.split("\n").map((line) => line.trim()).filter(Boolean);
    return { thread: lines(text.thread), beside: lines(text.beside), alerts: lines(text.alerts) };
  }

  function distanceBetween(one, other) {
    const gap = (start, size, otherStart, otherSize) => Math.max(0, start - otherStart - otherSize, otherStart - start - size);
    return Math.hypot(gap(one.x, one.width, other.x, other.width), gap(one.y, one.height, other.y, other.height));
  }

  // What lies over the composer: the widest ancestor of what is hit there that does not hold the composer itself.
  function coverOf(composer) {
    const { x, y, is_reachable: isReachable } = targetOf(composer);
    const around = new Set(ancestry(composer));
    return isReachable ? null : [...ancestry(elementAt(x, y))].filter((each) => !around.has(each)).at(-1);
  }

  const controlsOf = (selectors) => [CONTROLS, selectors.send, selectors.stop].filter(Boolean).join(", ");

  function readControls(controls, composer, selectors) {
    const around = new Set(ancestry(composer));
    const composerBox = composer && boxOf(composer);
    const cover = composer && coverOf(composer);
    return controls.map((control) => {
      const outer = [...ancestry(control)];
      return {
        ...targetOf(control),
        name: nameOf(control),
        hints: hintsOf(control),
        face: (control.querySelector("svg")?.innerHTML ?? "").slice(0, 300),
        distance: composer ? distanceBetween(boxOf(control), composerBox) : 1e6,
        is_submit: control.type === "submit" && Boolean(control.form) && control.form === composer?.closest("form"),
        is_beside: outer.some((each) => !around.has(each) && each.matches(SIDES)),
        is_in_dialog: outer.some((each) => each === cover || (!around.has(each) && each.matches(DIALOGS))),
        selected_as: ["send", "stop"].filter((role) => selectors[role] && control.matches(selectors[role])),
      };
    });
  }

  const draftIn = (composer) => composer.value ?? composer.innerText;

  // Spinners and pulsing dots would keep a processor busy for each page, and make no two pictures alike.
  function stopEndlessAnimations() {
    for (const animation of document.getAnimations())
      if (animation.playState === "running" && animation.effect?.getTiming().iterations === Infinity) {
        animation.pause();
        animation.currentTime = 0;
      }
  }

  function read(selectors, isUnwatched) {
    if (!document.documentElement) return {};
    if (isUnwatched) stopEndlessAnimations();
    const drawn = drawnElements();
    const hasPassword = matching(drawn, "input[type=password]").length > 0;
    const composer = findComposer(drawn, selectors.composer, hasPassword);
    return {
      document_id: DOCUMENT_ID,
      title: document.title,
      is_loaded: document.readyState === "complete",
      has_password: hasPassword,
      is_scrolled: [...drawn.keys()].some((element) => element.scrollTop > 0),
      has_dialog: matching(drawn, DIALOGS).some((dialog) => !isInside(composer, dialog)),
      composer: composer ? { ...targetOf(composer), text: draftIn(composer), has_focus: composer.matches(":focus-within") } : null,
      controls: readControls(matching(drawn, controlsOf(selectors)).slice(-300), composer, selectors),
      ...readText(drawn, composer, selectors),
    };
  }

  // A control or a field by its words, or else by a selector. It is scrolled into view.
  function locate(wanted, isField) {
    const drawn = drawnElements();
    const folded = wanted.trim().toLowerCase();
    const names = (each) => [...nameOf(each).split("\n"), each.getAttribute("name"), each.getAttribute("type")];
    const isCalled = (each) => names(each).some((name) => name?.toLowerCase() === folded);
    const usual = matching(drawn, isField ? FIELDS : `${CONTROLS}, label, input, [role]:not([role=dialog])`);
    const isSelector = CSS.supports(`selector(:is(${wanted}))`) && CSS.supports(`selector(${wanted.split(",")[0]})`);
    const isLeaf = (each) => !isField && !each.children.length && each.textContent.trim().toLowerCase() === folded;
    const found = [
      ...usual.filter(isCalled).sort((one, other) => other.matches(CONTROLS) - one.matches(CONTROLS)),
      ...(isSelector ? matching(drawn, wanted) : []),
      ...matching(drawn, "*").filter(isLeaf),
      ...usual.filter((each) => each.matches(isField ? FIELDS : CONTROLS) && nameOf(each).toLowerCase().includes(folded)),
    ];
    const element = found.find((each) => targetOf(each).is_reachable) ?? found[0];
    element?.scrollIntoView({ block: "nearest", behavior: "instant" });
    return element ? targetOf(element) : null;
  }

  function revealComposer(selectors) {
    findComposer(drawnElements(), selectors.composer, false)?.scrollIntoView({ block: "nearest", behavior: "instant" });
  }

  // The boxes that a picture must cover: what the selectors match, and whatever shows one of the secrets.
  function maskBoxes(selectors, secrets) {
    const drawn = drawnElements();
    const ownText = (each) => [...each.childNodes].map((child) => child.data ?? "").join("") + (each.value ?? "");
    const secret = [...drawn.keys()].filter((each) => secrets.some((text) => ownText(each).includes(text)));
    return [...selectors.flatMap((selector) => matching(drawn, selector)), ...secret].map(boxOf);
  }

  // Paints the corner pixel. A frame that shows its colour shows all that came before.
  const stampSheet = new CSSStyleSheet();

  function stamp(colour) {
    const corner = "content:'';position:fixed;left:0;top:0;width:1px;height:1px;z-index:2147483647;pointer-events:none";
    stampSheet.replaceSync(colour ? `html::after{${corner};background:${colour}}` : "");
    if (!document.adoptedStyleSheets.includes(stampSheet)) document.adoptedStyleSheets.push(stampSheet);
  }

  // Reports a person's sends and clicks before the page's own handlers run. Nothing typed outside the composer is told.
  function listen(selectors, mark) {
    function report(event) {
      const drawn = drawnElements();
      const composer = findComposer(drawn, selectors.composer, matching(drawn, "input[type=password]").length > 0);
      const path = event.composedPath();
      const clicked = event.type === "click" && path.find((each) => each.matches?.(controlsOf(selectors)));
      if (composer && !clicked && !(event.type === "keydown" && path.includes(composer))) return;
      const [control] = clicked ? readControls([clicked], composer, selectors) : [];
      console.info(mark + JSON.stringify(composer ? { draft: draftIn(composer).toWellFormed(), control } : {}));
    }
    addEventListener("click", (event) => event.isTrusted && event.detail && report(event), true);
    addEventListener("keydown", (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && report(event), true);
  }

  const askForHead = () => void fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => {});
  const storage = () => ({ origin: location.origin, items: { ...localStorage } });
  const calls = { read, listen, locate, revealComposer, maskBoxes, stamp, askForHead, storage };

  return (name, given) => {
    try {
      return JSON.stringify({ result: calls[name](...given) ?? null }, (key, value) => value?.toWellFormed?.() ?? value);
    } catch (error) {
      return JSON.stringify({ failure: `${error.name}: ${error.message}` });
    }
  };
})();
