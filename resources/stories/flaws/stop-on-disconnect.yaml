title: "Flaw: losing the sender cancels its turn"
about: A reply that belongs to a connection dies with it, though another surface is watching.
tags: [flaw]
flaws: [stop-on-disconnect]
violates: stop
steps:
  - launch: desktop
  - launch: web
  - start: {surface: web, conversation: route}
  - wait: settled
  - join: {surface: desktop, conversation: route}
  - say: {surface: web, text: Find a way home, reply: Take the tram to the bridge and walk from there., pace: 2}
  - wait: {event: turn.text_delta, count: 3}
  - caption: The phone that asked runs out of battery.
  - crash: web
  - wait: settled
  - caption: The desktop's reply is cut short, and nobody pressed Stop.
