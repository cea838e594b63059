title: Deleted means deleted
about: A conversation is renamed and deleted on one device. A phone that was offline does not bring it back.
tags: [story]
locale: en
audience: true
devices: {desktop: Laptop, web: Phone}
steps:
  - caption: {text: Deleted means deleted, card: title, subtitle: On every device}
  - caption: A surprise is planned on the phone.
  - launch: desktop
  - launch: web
  - start: {surface: web, conversation: gift, title: Birthday present}
  - wait: settled
  - join: {surface: desktop, conversation: gift}
  - wait: settled
  - say: {surface: web, text: "A present for someone who hikes?", reply: "A light stove, and a map of the next trail.", pace: 12}
  - wait: settled
  - caption: Renamed on one, renamed on both.
  - rename: {surface: desktop, title: Tax forms}
  - wait: settled
  - expect: {surface: web, conversations: [Tax forms]}
  - caption:
      text: It is deleted while the phone is offline.
      notes: This is where real products bring a chat back from the dead.
  - cut: web
  - wait: 1s
  - delete: desktop
  - wait: settled
  - screenshot: deleted
  - caption: The phone comes back, and forgets it too.
  - heal: web
  - wait: settled
  - expect: {surface: web, conversations: []}
  - screenshot: gone
  - caption: {text: "Gone, and it stays gone.", card: end}
