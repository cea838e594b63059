title: Only a message that is accepted cancels a question, and a retry does not
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: settled
  - cut: web
  - say: {surface: desktop, text: Go, reply: [One two three four five six seven, {tool: {name: book, ask: "Book it?", result: Booked}}], pace: 1}
  - say: {surface: web, text: Stopped early, reply: Now answered.}
  - stop: web
  - heal: web
  - wait: settled
  - say: {surface: desktop, text: " "}
  - retry: web
  - wait: settled
  - expect: {conversation: trip, turns: [waiting, interrupted, accepted], tools: [asking]}
