title: "Anchored: one thread on every surface"
about: The same steps with an anchor. The conversation follows its user.
tags: [story, anchored]
locale: en
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: lisbon, title: Lisbon}
  - wait: settled
  - caption: With an anchor, the runtime keeps the thread, and surfaces attach to it.
  - say: {surface: desktop, text: "We land at noon.", reply: "Then lunch comes first.", pace: 10}
  - wait: settled
  - caption: At the airport, the phone opens the same conversation.
  - launch: web
  - join: {surface: web, conversation: lisbon}
  - wait: 1.5s
  - caption: It is all there.
  - expect: {surface: web, messages: ["We land at noon.", "Then lunch comes first."]}
  - screenshot: carried-over
