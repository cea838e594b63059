title: A failure or a restart after a tool keeps the reply up to that tool
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: One, reply: [Before., {tool: a}, lost words here], fail_after: 2}
  - wait: settled
  - say: {surface: desktop, text: Two, reply: [Again., {tool: b}, more lost words], pace: 1}
  - wait: {event: turn.text_delta, count: 2}
  - crash: runtime
  - launch: runtime
  - wait: settled
  - expect: {conversation: trip, turns: [failed, interrupted], tools: [done, done], effects: [a, b], stored: [One, Before., Two, Again.]}
  - retry: desktop
  - wait: settled
  - expect: {surface: desktop, messages: [One, Before., Two, Again.], error: failed_precondition}
