title: A stopped follow-up is not repeated, and a stopped or failed turn schedules none
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: One, reply: a b c, fail_after: 1, follow_up: {after: 1s, text: Never}}
  - wait: settled
  - say: {surface: desktop, text: Two, reply: a b c, pace: 1, follow_up: {after: 1s, text: Never}}
  - wait: {event: turn.text_delta}
  - stop: desktop
  - say: {surface: desktop, text: Three, reply: Yes., follow_up: {after: 1m, text: Cut short}}
  - wait: settled
  - wait: {event: turn.started, surface: desktop}
  - stop: desktop
  - wait: settled
  - crash: runtime
  - launch: runtime
  - wait: 1h
  - expect: {conversation: trip, turns: [failed, interrupted, completed, interrupted]}
  - expect: {surface: desktop, messages: [One, Two, a, Three, Yes.]}
