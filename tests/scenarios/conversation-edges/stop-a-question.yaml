title: Stop cancels a question, and the reply keeps its tool
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: Go, reply: [{tool: {name: book, ask: "Book it?", result: Booked}}, Done.]}
  - wait: settled
  - expect: {surface: desktop, can_stop: true, speaking: true}
  - stop: desktop
  - wait: settled
  - expect: {conversation: trip, turns: [interrupted], tools: [cancelled], effects: []}
  - retry: desktop
  - wait: settled
  - expect: {surface: desktop, count: 2, speaking: false, error: failed_precondition}
