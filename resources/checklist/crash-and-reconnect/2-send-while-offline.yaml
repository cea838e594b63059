title: A message is sent while offline
about: The message waited in the outbox, and was sent once when the link came back.
steps:
  - launch: web
  - start: {surface: web, conversation: trip, title: Kyoto trip}
  - wait: settled
  - cut: web
  - wait: 500ms
  - say: {surface: web, text: Book the ferry, reply: The ferry leaves at six.}
  - expect: {surface: web, connection: reconnecting, outbox: [Book the ferry]}
  - pause: Web says that it is reconnecting, and its message waits. Go on, and the link comes back.
  - heal: web
  - wait: settled
  - expect: {surface: web, connection: live, outbox: [], messages: [Book the ferry, The ferry leaves at six.]}
