// The example app's page. The server sends the whole thread at each change, and a heartbeat each second.
const SILENCE_MS = 4000;
const RETRY_MS = 500;

const bugs = new Set(await (await fetch("/bugs")).json());
const [thread, status, send, stop] = ["thread", "status", "send", "stop"].map((id) => document.getElementById(id));
const box = document.querySelector("textarea");
const newId = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);

// The conversation is in the address, so a reload or another device finds it.
const chat = (!bugs.has("forget-thread") && location.hash.slice(1)) || newId();
history.replaceState(null, "", `#${chat}`);
const device = newId();
const post = (what, body) => fetch(`/chats/${chat}/${what}?device=${device}`, { method: "POST", body: JSON.stringify(body) });

let messages = [];
let outbox = JSON.parse(localStorage[`outbox ${chat}`] ?? "[]");
let isStopHidden = false;

function draw() {
  const waiting = outbox.filter(({ id }) => !messages.some((message) => message.id === id));
  const rows = [...messages, ...waiting.map(({ text }) => ({ text, role: "waiting" }))].flatMap((message) => [
    { className: `${message.role} ${message.state ?? ""}`, textContent: message.text },
    ...(message.state === "failed" ? [{ className: "error", textContent: "The reply failed. Please try again." }] : []),
  ]);
  thread.replaceChildren(...rows.map((row) => Object.assign(document.createElement("p"), row)));
  thread.scrollTop = thread.scrollHeight;
  stop.hidden = isStopHidden || messages.at(-1)?.state !== "streaming";
  send.hidden = !stop.hidden;
}

function listen() {
  const events = new EventSource(`/chats/${chat}/events?device=${device}`);
  let watchdog;
  const reconnect = () => {
    clearTimeout(watchdog);
    events.close();
    if (bugs.has("no-reconnect")) return;
    status.textContent = "Reconnecting…";
    setTimeout(listen, RETRY_MS);
  };
  const expectHeartbeat = () => {
    clearTimeout(watchdog);
    if (!bugs.has("no-heartbeat")) watchdog = setTimeout(reconnect, SILENCE_MS);
  };
  events.onerror = reconnect;
  events.onmessage = ({ data }) => {
    expectHeartbeat();
    status.textContent = "";
    messages = JSON.parse(data) ?? messages;
    draw();
  };
  expectHeartbeat();
}

function setOutbox(kept) {
  localStorage[`outbox ${chat}`] = JSON.stringify((outbox = kept));
  draw();
}

// A message keeps its id however often it is sent, so the server can tell a repeat.
async function deliver(message) {
  const isTaken = await post("messages", message).then((response) => response.ok, () => false);
  if (!isTaken && !bugs.has("no-outbox")) return setTimeout(deliver, RETRY_MS, message);
  setOutbox(outbox.filter((each) => each !== message));
}

function saveDraft() {
  if (!bugs.has("no-draft")) localStorage.draft = box.value;
}

box.value = localStorage.draft ?? "";
box.oninput = saveDraft;
box.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  box.form.requestSubmit();
};
box.form.onsubmit = (event) => {
  event.preventDefault();
  if (!box.value.trim() || (bugs.has("refuse-offline") && status.textContent)) return;
  const message = { id: newId(), text: box.value };
  box.value = "";
  isStopHidden = false;
  saveDraft();
  setOutbox([...outbox, message]);
  deliver(message);
};
stop.onclick = () => {
  isStopHidden = true;
  draw();
  if (!bugs.has("stop-only-hides")) post("stop");
};

listen();
outbox.forEach(deliver);
