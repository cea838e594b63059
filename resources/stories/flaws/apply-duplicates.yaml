title: "Flaw: a repeated event is applied again"
about: The network delivers one word twice, and the surface shows it twice.
tags: [flaw]
flaws: [apply-duplicates]
violates: prefix
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: invoice}
  - caption: The next two words will each arrive twice.
  - duplicate: {link: desktop, frame: turn.text_delta, count: 2}
  - say: {surface: desktop, text: How much is due, reply: Twenty one euros are due on Monday., pace: 2}
  - wait: 2s
  - caption: The reply stutters, and reads right again only once it is committed.
  - wait: settled
