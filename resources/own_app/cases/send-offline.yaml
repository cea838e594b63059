id: send-offline
title: Sending while offline
about: A message is sent 1 s into a 3 s cut. The message must be delivered, once.
app: http://localhost:3000
steps:
  - launch: desktop
  - cut: desktop
  - wait: 1s
  - say: {surface: desktop, text: Tell me about amber}
  - wait: 2s
  - heal: desktop
  - expect: {surface: desktop, reply: whole, model_runs: 1, stays: 6s}
