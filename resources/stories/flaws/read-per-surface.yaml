title: "Flaw: each surface keeps its own read mark"
about: A reply that was read on one device stays unread on all the others.
tags: [flaw]
flaws: [read-per-surface]
violates: unread
steps:
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: work, title: Work}
  - start: {surface: web, conversation: trip, title: Kyoto trip}
  - wait: settled
  - caption: A reply is read on the phone.
  - say: {surface: web, text: When is the train, reply: It leaves at ten past nine.}
  - wait: settled
  - caption: The desktop still shows it as unread.
  - wait: 2s
