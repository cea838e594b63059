title: "Flaw: a joiner misses the open question"
about: A question that is sent only as an event vanishes on a reload, and the turn waits for an answer that nobody can give.
tags: [flaw]
flaws: [snapshot-without-question]
violates: agreement
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - say:
      surface: desktop
      text: Book the inn
      reply:
        - I found a room.
        - tool: {name: book, label: Book the room, ask: "Shall I book it?", result: Booking 4821}
  - wait: settled
  - caption: The phone joins while the agent waits for an answer.
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: settled
  - caption: The desktop asks, and the phone has nothing to approve.
  - wait: 1s
