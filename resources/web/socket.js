// The WebSocket to the gateway. It notices silence, and comes back by itself.

import { wellFormed } from './dom.js';

const BEAT_MS = 1000, SILENCE_MS = 4000, BACKOFF_MIN_MS = 200, BACKOFF_MAX_MS = 2000, LONGEST_SILENCE_MS = 30000;

// `query` gives the parameters of each attempt. `isBusy` says that an upload may be slowing the line.
// `shutOut` is called when the lab no longer takes the page's link.
export function keepConnected({ query, isBusy, received, lost, shutOut }) {
  let socket, retry = null, failures = 0, askedAt = null, patience = SILENCE_MS;
  const send = message => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message, wellFormed));

  function connect() {
    clearTimeout(retry);
    [retry, askedAt] = [null, Date.now()];
    socket = new WebSocket(`${location.origin.replace('http', 'ws')}/v1/page?${new URLSearchParams(query())}`);
    socket.onclose = event => close(event.code);
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      askedAt = null;
      if (message.type === 'pong') [failures, patience] = [0, SILENCE_MS];
      else received(message);
    };
  }

  function close(code) {
    socket.onmessage = socket.onclose = null;
    socket.close();
    retryLater();
    lost(code);
  }

  function retryLater() {
    retry = setTimeout(failures > 0 ? probe : connect, Math.min(BACKOFF_MIN_MS * 2 ** failures++, BACKOFF_MAX_MS));
  }

  // A failed socket never says why, and after many Firefox delays the next by up to a minute. So ask over HTTP first.
  async function probe() {
    const attempt = retry;
    const answer = await fetch('web/main.js', { method: 'HEAD', cache: 'no-store', signal: AbortSignal.timeout(BACKOFF_MAX_MS) }).catch(error => error);
    if (retry !== attempt) return;
    if (answer.status === 403) shutOut();
    if (answer.ok || answer.name === 'TimeoutError') connect(); // an old connection may hang where a new one works
    else retryLater();
  }

  // Silence counts from the question, since a hidden tab's timers may run only once a minute.
  function beat() {
    if (retry) return;
    if (askedAt === null) {
      askedAt = Date.now();
      send({ type: 'ping' });
    } else if (Date.now() - askedAt > (isBusy() ? LONGEST_SILENCE_MS : patience)) {
      // An open socket may only be slow, and then it needs longer next time.
      if (socket.readyState === WebSocket.OPEN) patience = Math.min(2 * patience, LONGEST_SILENCE_MS);
      close();
    }
  }

  // A phone that wakes should not wait out a timer.
  const wake = () => document.hidden || (retry ? connect() : beat());
  document.addEventListener('visibilitychange', wake);
  addEventListener('online', wake);
  addEventListener('offline', () => retry || close());
  addEventListener('pagehide', () => socket.close());
  setInterval(beat, BEAT_MS);
  connect();
  return send;
}
