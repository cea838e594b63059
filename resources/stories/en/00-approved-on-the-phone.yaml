title: Asked on the laptop, approved on the phone
about: A question waits in the conversation, so any device can answer it. The room is booked once.
tags: [story]
locale: en
audience: true
devices: {desktop: Laptop, avatar: Kitchen, web: Phone}
steps:
  - caption: {text: Mira goes with you, card: title, subtitle: One conversation on every screen}
  - caption:
      text: A trip begins on the laptop.
      notes: Point out the diet. It comes back in a moment.
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - say: {surface: desktop, text: "Kyoto in May. I'm vegetarian.", reply: "Lovely. I'll remember.", remember: {diet: vegetarian}, emotion: happy, pace: 12}
  - wait: settled
  - caption:
      text: Mira searches, remembers, and asks first.
      notes: The lit word is a remembered fact. Nothing is booked until someone says yes.
  - say:
      surface: desktop
      text: Somewhere like this, 12 to 15 May
      attach: ../pictures/river.png
      pace: 12
      reply:
        - tool: {name: search, label: Search inns, result: 14 found, takes: 1.4s}
        - This one has a vegetarian kitchen.
        - card: {title: Riverside Inn, lines: [12–15 May · River view, "¥78,000"], picture: ../pictures/inn.png}
        - tool: {name: book, label: Book the room, ask: "Shall I book Riverside Inn?", button: Book it, result: No. 4821}
        - You're all set.
  - wait: settled
  - expect: {conversation: trip, turns: [completed, waiting], effects: [search]}
  - caption:
      text: The question waits, wherever you are.
      notes: The display was off when Mira asked. The question belongs to the conversation.
  - launch: avatar
  - join: {surface: avatar, conversation: trip}
  - wait: spoken
  - expect: {surface: avatar, asking: "Shall I book Riverside Inn?"}
  - caption:
      text: Asked on the laptop. Approved on the way home.
      notes: Watch the answer travel along the thread to the other two.
  - wait: 550m
  - launch: web
  - join: {surface: web, conversation: trip}
  - lock: web
  - wait: 3s
  - screenshot: asking
  - approve: web
  - wait: settled
  - caption:
      text: Booked once, and every screen knows.
      notes: It is booked once even if two people tap.
  - unlock: web
  - wait: spoken
  - expect: {conversation: trip, turns: [completed, completed], effects: [search, book]}
  - screenshot: booked
  - caption: {text: "One Mira, everywhere.", card: end}
