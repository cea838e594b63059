title: "Flaw: a late message brings a deleted conversation back"
about: With no record of the deletion, a message that was on its way starts the conversation again.
tags: [flaw]
flaws: [delete-resurrects]
violates: erased
steps:
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: gift, title: Birthday gift}
  - say: {surface: desktop, text: Keep this a secret, reply: I will.}
  - wait: settled
  - join: {surface: web, conversation: gift}
  - wait: settled
  - caption: The phone writes while it is offline, and the desktop deletes the conversation.
  - cut: web
  - say: {surface: web, text: A red scarf, reply: A good choice.}
  - delete: desktop
  - wait: settled
  - caption: The phone comes back, and so does the conversation.
  - heal: web
  - wait: settled
