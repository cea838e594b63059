title: "Flaw: a restart leaves the turn running"
about: Nothing will ever finish the turn, and every later message waits behind it.
tags: [flaw]
flaws: [orphan-turn]
violates: one-turn
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: essay}
  - say: {surface: desktop, text: Write the opening, reply: It began with a single letter., pace: 2}
  - wait: {event: turn.text_delta, count: 2}
  - caption: The runtime restarts, and takes the turn to be running still.
  - crash: runtime
  - launch: runtime
  - say: {surface: desktop, text: Are you there, reply: I am here.}
  - wait: 5s
  - caption: The next message is queued for ever.
