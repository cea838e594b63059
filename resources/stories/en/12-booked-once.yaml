title: Two taps, one order
about: The same question is approved on two devices, one of them offline. The order is placed once.
tags: [story]
locale: en
audience: true
devices: {avatar: Kitchen, web: Phone}
steps:
  - caption: {text: "Two taps, one order", card: title}
  - caption: Mira asks before it spends your money.
  - launch: avatar
  - launch: web
  - start: {surface: avatar, conversation: dinner, title: Dinner tonight}
  - wait: settled
  - join: {surface: web, conversation: dinner}
  - wait: settled
  - say:
      surface: avatar
      spoken: true
      text: Order our usual noodles.
      pace: 12
      reply:
        - tool: {name: order, label: Place the order, ask: "Two bowls for ¥2,400. Shall I order?", button: Order, result: 30 minutes}
        - Dinner is on its way.
  - wait: spoken
  - caption:
      text: One of you says yes, in a lift with no signal.
      notes: The answer waits on the phone, like any message.
  - cut: web
  - wait: 1s
  - approve: web
  - wait: 1s
  - expect: {conversation: dinner, effects: []}
  - screenshot: waiting
  - caption: The other says yes in the kitchen.
  - approve: avatar
  - wait: spoken
  - caption:
      text: The late answer arrives, and changes nothing.
      notes: An answer names its question, and the first one wins.
  - heal: web
  - wait: settled
  - expect: {conversation: dinner, tools: [done], effects: [order]}
  - screenshot: ordered
  - caption: {text: Ordered once., card: end}
