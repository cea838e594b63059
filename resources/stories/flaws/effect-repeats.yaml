title: "Flaw: a restart calls a tool again"
about: A call that gets a new id after a restart looks like a second order to the outside world.
tags: [flaw]
flaws: [effect-repeats]
violates: effect
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - say:
      surface: desktop
      text: Book the inn
      reply:
        - card: {title: Riverside Inn, lines: [12 to 15 May, "¥78,000"]}
        - tool: {name: book, label: Book the room, ask: "Shall I book it?", takes: 4s, result: Booking 4821}
        - You are all set.
  - wait: settled
  - caption: The booking is approved, and the runtime crashes while the inn confirms it.
  - approve: desktop
  - wait: 1s
  - crash: runtime
  - wait: 2s
  - caption: The restart calls the inn again under a new id. The thread shows one booking, and the inn has two.
  - launch: runtime
  - wait: settled
