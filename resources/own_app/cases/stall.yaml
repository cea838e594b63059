id: stall
title: A silent connection
about: At word 6 of 12 the open connections go silent, and new ones work. The page must notice, and catch up by itself.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber, hold_at: 6}
  - stall: desktop
  - release
  - expect: {surface: desktop, reply: whole}
