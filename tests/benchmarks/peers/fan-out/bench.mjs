// Fan-out of 150-byte events over loopback. Usage: [PYTHON=...] node bench.mjs socketio|aiohttp|durable|anchorlab
// The clients are minimal protocol readers, so the server is what is measured. Prints one JSON line.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { loadavg } from 'node:os';
import { createInterface } from 'node:readline';
import WebSocket from 'ws';

const kind = process.argv[2], REPEATS = 3, cwd = import.meta.dirname;
const quantile = (xs, q) => [...xs].sort((a, b) => a - b)[Math.min(xs.length - 1, Math.floor(q * xs.length))];
const within = (ms, p) => Promise.race([p, new Promise((_, no) => setTimeout(no, ms, new Error('timed out')).unref())]);

const connect = (port, token, onEvent) => new Promise((ready, fail) => {
  if (kind === 'anchorlab') {
    const ws = new WebSocket(`ws://127.0.0.1:${port}/v1/wire?token=${token}&key=${randomUUID()}`, { perMessageDeflate: false });
    return ws.on('error', fail).on('message', data => {
      const frame = JSON.parse(data);
      if (frame.type === 'runtime.agent.turn.text_delta') onEvent({ t: Number(frame.text) });
      else if (frame.type === 'snapshot') ready(() => ws.terminate());
      else if (frame.type === 'hello') ws.send('{"type":"attach","request_id":"a","agent_id":"mira","conversation_id":"chat"}');
    });
  }
  if (kind === 'durable') {
    const request = http.get({ host: '127.0.0.1', port, path: '/chat?offset=-1&live=sse', agent: false }, response => {
      let rest = '';
      response.setEncoding('utf8').on('error', () => {}).on('data', chunk => {
        const frames = (rest + chunk).split('\n\n');
        rest = frames.pop();
        for (const frame of frames) for (const e of frame.match(/\{"seq".*?\}/g) ?? []) onEvent(JSON.parse(e));
      });
      ready(() => request.destroy());
    }).on('error', fail);
    return;
  }
  const path = kind === 'aiohttp' ? 'ws' : 'socket.io/?EIO=4&transport=websocket';
  const ws = new WebSocket(`ws://127.0.0.1:${port}/${path}`, { perMessageDeflate: false }).on('error', fail);
  const opened = () => ready(() => ws.terminate());
  if (kind === 'aiohttp') return ws.on('open', opened).on('message', m => onEvent(JSON.parse(m)));
  ws.on('message', data => {
    const m = data.toString();
    if (m.startsWith('42')) onEvent(JSON.parse(m.slice(2))[1]);
    else if (m.startsWith('40')) opened();
    else if (m[0] === '0') ws.send('40');
    else if (m === '2') ws.send('3');
  });
});

async function trial(clients) {
  const [command, ...args] = kind === 'durable'
    ? [process.execPath, 'durable_server.mjs'] : [process.env.PYTHON ?? 'python3', kind === 'anchorlab' ? 'anchorlab_server.py' : 'server.py', kind];
  const server = spawn(command, args, { cwd, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const read = async () => JSON.parse((await within(60e3, lines.next())).value);
  const ask = job => (server.stdin.write(JSON.stringify(job) + '\n'), read());
  const closers = [];
  try {
    const { port, token, version } = await read();
    let sink;
    for (let i = 0; i < clients; i++) closers.push(await within(10e3, connect(port, token, e => sink(e))));
    const phase = async (events, rate) => {
      const ms = [], total = events * clients;
      const all = new Promise(done => {
        sink = e => ms.push((Number(process.hrtime.bigint() / 1000n) - e.t) / 1000) === total && done();
      });
      const before = await ask({ events: 0 }), start = performance.now();
      await Promise.all([ask({ events, rate }), within(60e3, all)]);
      const seconds = (performance.now() - start) / 1000, after = await ask({ events: 0 });
      return { perCpu: total / (after.cpu - before.cpu), rate: events / seconds, p50: quantile(ms, .5), p99: quantile(ms, .99) };
    };
    await phase(30, 0); // warm-up
    const paced = await phase(200, 100), flat = await phase(clients > 10 ? 200 : 3000, 0);
    return { version, figures: {
      paced_p50_ms: paced.p50, paced_p99_ms: paced.p99, paced_achieved_events_per_s: paced.rate,
      paced_delivered_per_cpu_s: paced.perCpu, flat_out_delivered_per_cpu_s: flat.perCpu } };
  } finally {
    closers.forEach(close => close());
    if (server.kill()) await once(server, 'exit');
  }
}

const out = { peer: kind, repeats: REPEATS };
for (const clients of [3, 200]) {
  const runs = [];
  for (let i = 0; i < REPEATS; i++) runs.push(await trial(clients));
  out.version = runs[0].version;
  out[`clients_${clients}`] = Object.fromEntries(Object.keys(runs[0].figures)
    .map(k => [k, +quantile(runs.map(r => r.figures[k]), .5).toFixed(2)]));
  out[`clients_${clients}`].paced_p99_ms_runs = runs.map(r => +r.figures.paced_p99_ms.toFixed(2));
}
console.log(JSON.stringify({ ...out, load1: loadavg()[0] }));
