"""Chainlit with its defaults: no data layer, and no log-in."""

import chainlit
from openai import AsyncOpenAI

model = AsyncOpenAI()


@chainlit.on_message
async def chat(_):
    answer = chainlit.Message("")
    thread = chainlit.chat_context.to_openai()
    async with await model.chat.completions.create(model="any", messages=thread, stream=True) as events:
        async for event in events:
            if event.choices and event.choices[0].delta.content:
                await answer.stream_token(event.choices[0].delta.content)
    await answer.send()
