title: "Flaw: an old cursor is trusted after a restart"
about: The runtime counts from one again, so a surface thinks that it has seen everything.
tags: [flaw]
flaws: [cursor-without-epoch]
violates: agreement
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: report}
  - say: {surface: desktop, text: Sum up the quarter, reply: Sales rose in every region but one., pace: 2}
  - wait: {event: turn.text_delta, count: 3}
  - caption: The runtime restarts in the middle of the reply.
  - crash: runtime
  - launch: runtime
  - wait: 3s
  - caption: The desktop ignores all that is new, and waits on a reply that has ended.
