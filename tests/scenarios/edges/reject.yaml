busy: reject
steps:
  - launch: desktop
  - launch: avatar
  - launch: web
  - start: {surface: desktop, conversation: trip}
  - wait: settled
  - join: {surface: avatar, conversation: trip}
  - join: {surface: web, conversation: trip}
  - wait: settled
  - say: {surface: web, text: A, reply: One two three four five six seven eight nine ten eleven twelve.}
  - say: {surface: desktop, text: B}
  - wait: settled
  - expect: {surface: desktop, refused: [B], error: failed_precondition, outbox: []}
  - crash: desktop
  - launch: desktop
  - wait: settled
  - expect: {surface: desktop, refused: [B], count: 2}
