id: join-mid
title: It joins in mid-reply
about: At word 6 of 12, a phone with the same cookies and local storage opens the same address. It must follow the reply.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber, hold_at: 6}
  - launch: {node: web, like: desktop}
  - release
  - expect: {surface: web, reply: whole}
