"""Gradio's ChatInterface with its defaults: no storage, and one request at a time."""

import sys

import gradio
from openai import OpenAI

model = OpenAI()


def chat(text, history):
    thread = [{key: entry[key] for key in ("role", "content")} for entry in history]
    thread.append({"role": "user", "content": text})
    pieces = []
    with model.chat.completions.create(model="any", messages=thread, stream=True) as events:
        for event in events:
            pieces += [choice.delta.content for choice in event.choices if choice.delta.content]
            yield "".join(pieces)


gradio.ChatInterface(chat).launch(server_port=int(sys.argv[1]))
