id: stop
title: Stop
about: Stop is pressed at word 6 of 12, the model is released, and the page is reloaded. The model's request must have ended, and the text so far must be kept and not have grown.
app: http://localhost:3000
steps:
  - launch: desktop
  - say: {surface: desktop, text: Tell me about amber, hold_at: 6}
  - stop: desktop
  - release: {pace: 2}
  - wait: settled
  - wait: 2s
  - reload: desktop
  - expect: {surface: desktop, reply: stopped, stays: 3s}
