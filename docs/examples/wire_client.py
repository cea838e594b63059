"""Start a conversation, say one thing, and print the reply as it streams: wire_client.py LINK TEXT"""

import asyncio
import secrets
import sys

import aiohttp
from yarl import URL


async def main(link: str, text: str) -> None:
    url = URL(link).with_path("/v1/wire", keep_query=True).update_query(kind="web", key=secrets.token_hex(16))
    async with aiohttp.ClientSession() as http, http.ws_connect(url) as socket:
        hello = await socket.receive_json()
        here = {"agent_id": "mira", "conversation_id": f"from-{hello['surface']}"}
        await socket.send_json({"type": "open", "request_id": "a", "number": 1, **here})
        await socket.send_json({"type": "attach", "request_id": "b", **here})
        await socket.send_json({"type": "say", "request_id": "c", "number": 2, "text": text, **here})
        async for message in socket:
            frame = message.json()
            match frame["type"]:
                case "runtime.agent.turn.text_delta":
                    print(frame["text"], end="", flush=True)
                case "runtime.agent.turn.completed":
                    print()
                    return
                case "runtime.agent.turn.failed" | "runtime.agent.turn.interrupted":
                    sys.exit(frame["turn"]["cause"])
                case "error":
                    sys.exit(frame["refusal"]["message"])


asyncio.run(main(*sys.argv[1:]))
