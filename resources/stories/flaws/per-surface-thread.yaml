title: "Flaw: one thread per surface"
about: Keyed by surface, a conversation stays behind when its user moves on.
tags: [flaw]
flaws: [per-surface-thread]
violates: identity
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: lisbon}
  - say: {surface: desktop, text: We land in Lisbon at noon, reply: Then lunch comes first.}
  - wait: settled
  - caption: The phone joins the same conversation.
  - launch: web
  - join: {surface: web, conversation: lisbon}
  - wait: settled
  - caption: It silently gets an empty thread of its own.
