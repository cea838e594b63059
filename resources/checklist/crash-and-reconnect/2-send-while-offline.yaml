title: A message is sent while offline
about: The message waited in the outbox, and was sent once when the link came back.
steps:
  - launch: web
  - start: {surface: web, conversation: trip, title: Kyoto trip}
  - wait: settled
  - cut: web
  - wait: 500ms
  - pause: Web says that it is reconnecting. Send a message from it, see that it waits, and go on.
  - heal: web
  - wait: settled
  - expect: {surface: web, connection: live, outbox: []}
