title: "Flaw: a message typed offline is dropped"
about: With no outbox, Send clears the composer and the text is gone.
tags: [flaw]
flaws: [no-outbox]
violates: once
steps:
  - launch: web
  - start: {surface: web, conversation: groceries}
  - wait: settled
  - caption: The phone is offline when its user presses Send.
  - cut: web
  - say: {surface: web, text: Add coffee, reply: Coffee is on the list.}
  - heal: web
  - wait: settled
  - caption: Back online, there is no trace of the message.
