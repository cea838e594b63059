title: Mira comes back to you
about: The agent follows up by itself. Reading it on one device clears it on the others.
tags: [story]
locale: en
audience: true
devices: {desktop: Laptop, web: Phone}
steps:
  - caption: {text: Mira comes back to you, card: title, subtitle: And never tells you twice}
  - caption: Ask once, and get on with your day.
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: flights, title: Flights to Osaka}
  - wait: settled
  - join: {surface: web, conversation: flights}
  - lock: web
  - wait: settled
  - say:
      surface: desktop
      text: Tell me if the fare drops.
      reply: I'll keep an eye on it.
      pace: 12
      follow_up: {after: 4h, text: "The fare has dropped to ¥61,000."}
  - wait: settled
  - caption:
      text: Mira speaks first, wherever you are.
      notes: Nobody sent a message. The follow-up would have survived a restart too.
  - lock: desktop
  - wait: 800ms
  - wait: 4h
  - wait: settled
  - expect: {surface: web, notifications: ["The fare has dropped to ¥61,000."]}
  - screenshot: notified
  - caption:
      text: Read on the phone. Gone from the laptop.
      notes: The conversation has one read mark, and every device shares it.
  - unlock: web
  - wait: settled
  - expect: {surface: desktop, notifications: [], unread: []}
  - screenshot: read
  - caption: {text: Read once. Read everywhere., card: end}
