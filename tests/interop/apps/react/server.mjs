// `node server.mjs PAGE PORT`: one of the pages here, with the AI SDK's usual route. It stores nothing.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openai } from "@ai-sdk/openai";
import { convertToModelMessages, streamText } from "ai";
import { build } from "esbuild";

const [page, port] = process.argv.slice(2);
const bundle = await build({ entryPoints: [`${page}.jsx`], bundle: true, minify: true, jsx: "automatic", write: false });
const html = `<!doctype html><meta charset="utf-8"><title>${page}</title><div id="root"></div><script src="/page.js"></script>`;

createServer(async (request, response) => {
  if (request.method !== "POST") {
    const isScript = request.url === "/page.js";
    response.setHeader("Content-Type", isScript ? "text/javascript" : "text/html");
    return response.end(isScript ? bundle.outputFiles[0].contents : html);
  }
  const leaving = new AbortController();
  response.on("close", () => leaving.abort());
  const messages = await convertToModelMessages((await json(request)).messages);
  const result = streamText({ model: openai("any"), messages, abortSignal: leaving.signal });
  await Promise.resolve(result.pipeUIMessageStreamToResponse(response)).catch(() => response.destroy());
}).listen(Number(port), "127.0.0.1");
