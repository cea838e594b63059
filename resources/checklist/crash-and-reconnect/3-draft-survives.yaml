title: A draft survives a crash
about: Desktop came back in the same conversation, with the draft in its message box.
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - type: {surface: desktop, text: And on Sunday we could}
  - crash: desktop
  - wait: 1s
  - launch: desktop
  - wait: settled
  - expect: {surface: desktop, conversation: trip, draft: And on Sunday we could}
