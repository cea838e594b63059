id: reply
title: A plain reply
about: Nothing goes wrong. The reply must stream, whole and once.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber, hold_at: 6}
  - release
  - expect: {surface: desktop, reply: whole, stays: 300ms}
