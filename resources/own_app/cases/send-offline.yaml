id: send-offline
title: Sending while offline
about: A message is sent while the link is cut, and the link is healed 2 s later. The message must be delivered, once.
app: http://localhost:3000
steps:
  - launch: desktop
  - cut: desktop
  - say: {surface: desktop, text: Tell me about amber}
  - wait: 2s
  - heal: desktop
  - expect: {surface: desktop, reply: whole, model_runs: 1, stays: 6s}
