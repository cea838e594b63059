title: A stopped turn is never resumed, and its result is still collected after a restart
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: Go, reply: [{tool: {name: book, takes: 20s, result: Booking 7}}, Done.], remember: {a: b}}
  - wait: 1s
  - stop: desktop
  - say: {surface: desktop, text: Meanwhile, reply: Yes.}
  - wait: 3s
  - expect: {conversation: trip, turns: [interrupted, completed], tools: [running]}
  - crash: runtime
  - launch: runtime
  - wait: settled
  - expect: {conversation: trip, turns: [interrupted, completed], tools: [done], effects: [book], recall: {}}
  - expect: {surface: desktop, shows: [Booking 7], hides: [Done.]}
