title: Offline and back
about: The phone goes into a tunnel. Its message waits, and arrives exactly once.
tags: [story]
locale: en
audience: true
devices: {desktop: Laptop, web: Phone}
steps:
  - caption: {text: Through the tunnel, card: title, subtitle: A message that waits is not a message lost}
  - caption: The train enters a tunnel.
  - launch: desktop
  - launch: web
  - start: {surface: web, conversation: dinner, title: Dinner tonight}
  - wait: settled
  - join: {surface: desktop, conversation: dinner}
  - wait: settled
  - cut: web
  - wait: 1s
  - caption:
      text: The message waits on the phone.
      notes: It would still be there after a restart.
  - say: {surface: web, text: "I'll be ten minutes late.", reply: "No problem. I moved the table to 7:10.", pace: 10}
  - wait: 1s
  - expect: {surface: web, connection: reconnecting, outbox: ["I'll be ten minutes late."]}
  - screenshot: waiting
  - caption: Meanwhile the conversation goes on at home.
  - say: {surface: desktop, text: "Book a table for two.", reply: "Booked, for seven o'clock.", pace: 10}
  - wait: settled
  - caption:
      text: Out of the tunnel, the thread mends.
      notes: The phone catches up first, and then sends what waited.
  - heal: web
  - wait: settled
  - expect: {surface: web, connection: live, caught_up_by: replay, outbox: [], count: 4}
  - expect: {conversation: dinner, turns: [completed, completed]}
  - screenshot: caught-up
  - caption: {text: "Every message, exactly once.", card: end}
