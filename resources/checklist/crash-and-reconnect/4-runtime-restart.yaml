title: The runtime restarts mid-reply
about: Retry gave one reply, and did not repeat the question.
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - say: {surface: desktop, text: Plan Saturday, reply: Temples in the morning and the river at dusk., pace: 8}
  - wait: {event: turn.text_delta, count: 4, surface: desktop}
  - crash: runtime
  - wait: 1s
  - launch: runtime
  - wait: settled
  - expect: {surface: desktop, messages: [Plan Saturday], streaming: ""}
  - pause: The half-written reply is gone. Desktop says why, and offers Retry. Leave it; going on presses it.
  - retry: desktop
  - wait: settled
  - expect: {surface: desktop, messages: [Plan Saturday, Temples in the morning and the river at dusk.]}
  - expect: {conversation: trip, turns: [interrupted, completed]}
