title: A picture in the composer survives a crash, and comes back from a refusal
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - add_picture: {surface: desktop, file: ../conversation/inn.png}
  - crash: desktop
  - launch: desktop
  - close: desktop
  - say: {surface: desktop, text: Look}
  - wait: settled
  - reopen: desktop
  - wait: settled
  - dismiss: {surface: desktop, text: Look, edit: true}
  - say: {surface: desktop, text: Look, reply: Nice.}
  - wait: settled
  - expect: {surface: desktop, count: 2, pictures: 1, refused: []}
