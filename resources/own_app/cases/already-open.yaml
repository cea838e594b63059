id: already-open
title: It was open all along
about: A second device opens after one turn, stays open through the next, and then sends. It must see that turn, and the model's prompt must have every turn.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber}
  - wait: settled
  - wait: 2s
  - launch: {node: desktop-2, like: desktop}
  - say: {surface: desktop, text: Tell me about basalt}
  - wait: settled
  - expect: {surface: desktop-2, reply: whole}
  - say: {surface: desktop-2, text: Tell me about coral}
  - expect: {surface: desktop-2, reply: whole, prompt: whole}
