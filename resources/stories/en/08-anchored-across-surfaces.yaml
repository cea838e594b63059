title: "Anchored: one thread on every surface"
about: The same steps with an anchor. The conversation follows its user.
tags: [story, anchored]
locale: en
steps:
  - caption: With an anchor, the runtime keeps the thread.
  - launch: desktop
  - start: {surface: desktop, conversation: lisbon, title: Lisbon}
  - wait: settled
  - say: {surface: desktop, text: "We land at noon.", reply: "Then lunch comes first.", pace: 10}
  - wait: settled
  - caption: The phone opens the same conversation, and it is all there.
  - launch: web
  - join: {surface: web, conversation: lisbon}
  - wait: 1.5s
  - expect: {surface: web, messages: ["We land at noon.", "Then lunch comes first."]}
  - screenshot: carried-over
