id: restart
title: The server restarts
about: The server is killed during a second reply and started again. After a reload, the first turn must be there and the next message must work.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber}
  - wait: settled
  - wait: 2s
  - say: {surface: desktop, text: Tell me about basalt, hold_at: 6}
  - crash: server
  - launch: server
  - release
  - reload: desktop
  - expect: {surface: desktop, thread: earlier}
  - say: {surface: desktop, text: Tell me about coral}
  - expect: {surface: desktop, reply: whole}
