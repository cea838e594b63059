title: "Naive: a thread for each surface"
about: When the window owns the thread, the conversation stays behind as its user moves on.
tags: [story, naive]
flaws: [per-surface-thread]
violates: identity
locale: en
steps:
  - caption: In the obvious design, each surface keeps a thread of its own.
  - launch: desktop
  - start: {surface: desktop, conversation: lisbon, title: Lisbon}
  - wait: settled
  - say: {surface: desktop, text: "We land at noon.", reply: "Then lunch comes first.", pace: 10}
  - wait: settled
  - caption: The phone opens the same conversation, and it is empty.
  - launch: web
  - join: {surface: web, conversation: lisbon}
  - wait: 1.5s
  - expect: {surface: web, messages: []}
  - screenshot: empty
