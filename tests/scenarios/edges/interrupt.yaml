busy: interrupt
steps:
  - launch: desktop
  - launch: avatar
  - launch: web
  - start: {surface: desktop, conversation: trip}
  - wait: settled
  - join: {surface: avatar, conversation: trip}
  - join: {surface: web, conversation: trip}
  - wait: settled
  - say: {surface: web, text: A, reply: One two three four five six seven eight nine ten eleven twelve., remember: {a: b}}
  - wait: {event: turn.text_delta, count: 3}
  - say: {surface: desktop, text: B, reply: Fine}
  - wait: settled
  - expect: {conversation: trip, turns: [interrupted, completed], recall: {}}
  - expect: {surface: avatar, messages: [A, One two three, B, Fine]}
