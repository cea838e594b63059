id: two-chats
title: Two chats at once
about: Two devices each start a conversation, and both replies stream together. No word may cross over, on screen or in a prompt.
app: http://localhost:3000
steps:
  - launch: desktop
  - launch: desktop-2
  - say: {surface: desktop, text: Tell me about amber, hold_at: 6}
  - say: {surface: desktop-2, text: Tell me about basalt, hold_at: 6}
  - release
  - expect: {surface: desktop-2, reply: whole, thread: own, prompt: own}
  - expect: {surface: desktop, reply: whole, thread: own}
  - say: {surface: desktop, text: Tell me about coral}
  - expect: {surface: desktop, reply: whole, thread: own, prompt: own}
