id: model-breaks
title: It breaks off
about: The model's stream breaks off at word 6 of 12. The page must say so, and the next message must work.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber, hold_at: 6, fail_after: 6}
  - release
  - expect: {surface: desktop, reply: failed}
  - say: {surface: desktop, text: Tell me about basalt}
  - expect: {surface: desktop, reply: whole}
