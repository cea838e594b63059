id: cut-mid
title: A cut in mid-reply
about: The link is cut for 3 s at word 6 of 12, and the model goes on meanwhile. The page must catch up by itself.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber, hold_at: 6}
  - cut: desktop
  - release
  - wait: 3s
  - heal: desktop
  - expect: {surface: desktop, reply: whole}
