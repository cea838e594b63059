title: Offline and back
about: The phone goes into a tunnel. Its message waits, and arrives exactly once.
tags: [story]
locale: en
steps:
  - launch: desktop
  - launch: web
  - start: {surface: web, conversation: dinner, title: Dinner tonight}
  - wait: settled
  - join: {surface: desktop, conversation: dinner}
  - wait: settled
  - caption: The train enters a tunnel, and the phone loses its connection.
  - cut: web
  - wait: 1s
  - focus: web
  - say: {surface: web, text: "I'll be ten minutes late.", reply: "No problem. I moved the table to 7:10.", pace: 10}
  - caption: The message is not lost. It waits in the outbox.
  - expect: {surface: web, connection: reconnecting, outbox: ["I'll be ten minutes late."]}
  - screenshot: {name: waiting, windows: [web]}
  - focus: all
  - caption: Meanwhile the conversation goes on at home.
  - say: {surface: desktop, text: "Book a table for two.", reply: "Booked, for seven o'clock.", pace: 10}
  - wait: settled
  - caption: Out of the tunnel, the phone catches up and sends what waited.
  - heal: web
  - wait: settled
  - caption: The same order on both, and every message exactly once.
  - expect: {surface: web, connection: live, caught_up_by: replay, outbox: [], count: 4}
  - expect: {conversation: dinner, turns: [completed, completed]}
  - screenshot: caught-up
