title: A message cancels an open question under the reject policy
busy: reject
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: settled
  - say: {surface: desktop, text: Go, reply: [Found., {tool: {name: book, ask: "Book it?", result: Booked}}, Done.]}
  - wait: settled
  - cut: web
  - approve: web
  - say: {surface: desktop, text: Never mind, reply: Fine.}
  - wait: settled
  - heal: web
  - wait: settled
  - expect: {conversation: trip, turns: [interrupted, completed], tools: [cancelled], effects: []}
  - expect: {surface: web, messages: [Go, Found., Never mind, Fine.], asking: "", error: failed_precondition}
