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
  - pause: The half-written reply is gone, and Desktop says why. Press Retry, and go on.
  - wait: settled
  - expect: {surface: desktop, connection: live, streaming: ""}
