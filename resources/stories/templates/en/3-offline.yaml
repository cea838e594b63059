title: Nothing gets lost
about: The phone goes offline and the laptop crashes. The conversation carries on.
devices: {desktop: Laptop, avatar: Kitchen, web: Phone}
locale: en
audience: true
steps:
  - caption: {text: Nothing gets lost, card: title, subtitle: "Not in a tunnel, and not in a crash"}
  - caption: Two devices share one conversation.
  - launch: desktop
  - start: {surface: desktop, conversation: chat, title: Team meeting}
  - wait: settled
  - say: {surface: desktop, text: Set up a meeting at ten., reply: Done. Everyone is invited., pace: 10}
  - wait: settled
  - launch: web
  - join: {surface: web, conversation: chat}
  - wait: settled
  - caption: With no signal, the message waits.
  - cut: web
  - wait: settled
  - say: {surface: web, text: I am running late., reply: I have moved it to half past ten., pace: 10}
  - wait: settled
  - caption: Back online, it arrives once.
  - heal: web
  - wait: settled
  - caption: The laptop crashes.
  - crash: desktop
  - wait: settled
  - caption: It comes back with every word.
  - launch: desktop
  - wait: settled
  - caption: {text: Pick up where you left off., card: end}
