title: A link dies silently
about: Web noticed the dead link by itself, and then caught up with what it had missed.
steps:
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - join: {surface: web, conversation: trip}
  - wait: settled
  - blackhole: web
  - say: {surface: desktop, text: Book the ferry, reply: The ferry leaves at six.}
  - wait: 14s
  - expect: {surface: web, connection: reconnecting, messages: []}
  - pause: Web has missed both messages, and says that it is reconnecting.
  - heal: web
  - wait: settled
  - expect: {surface: web, messages: [Book the ferry, The ferry leaves at six.], caught_up_by: replay}
