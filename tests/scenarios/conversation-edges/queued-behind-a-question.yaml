title: Messages that were queued before a question wait behind it, through a restart
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: Go, reply: [{tool: {name: book, ask: "Book it?", result: Booked}}]}
  - say: {surface: desktop, text: Next, reply: Second.}
  - wait: 3h
  - expect: {conversation: trip, turns: [waiting, accepted]}
  - crash: runtime
  - launch: runtime
  - wait: settled
  - expect: {conversation: trip, turns: [waiting, accepted]}
  - approve: desktop
  - wait: settled
  - expect: {surface: desktop, messages: [Go, "", Next, Second.]}
  - say: {surface: desktop, text: Again, reply: [{tool: {name: book, ask: "Book it?", result: Booked}}]}
  - say: {surface: desktop, text: Left waiting}
  - wait: settled
