title: "Flaw: a joiner misses the running turn"
about: A snapshot of finished messages alone leaves a late joiner with nothing to watch or stop.
tags: [flaw]
flaws: [snapshot-without-turn]
violates: agreement
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: recipe}
  - say: {surface: desktop, text: How do I make flatbread, reply: Mix flour and water. Rest it. Fry it hot., pace: 2}
  - wait: {event: turn.text_delta, count: 3}
  - caption: The phone joins in the middle of the reply.
  - launch: web
  - join: {surface: web, conversation: recipe}
  - wait: 1s
  - caption: The desktop is streaming, and the phone sees no reply at all.
  - wait: settled
