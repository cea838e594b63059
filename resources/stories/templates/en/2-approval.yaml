title: Approved on the go
about: The agent asks before it acts, and follows up by itself.
devices: {desktop: Laptop, avatar: Kitchen, web: Phone}
locale: en
audience: true
steps:
  - caption: {text: Approved on the go, card: title, subtitle: It asks before it acts}
  - caption: It finds the right one, and asks first.
  - launch: desktop
  - start: {surface: desktop, conversation: chat, title: New desk lamp}
  - wait: settled
  - say:
      surface: desktop
      text: Find me a warm desk lamp.
      reply:
        - tool: {name: search, label: Compared 12 lamps}
        - This one dims, and arrives tomorrow.
        - card: {title: Arc desk lamp, lines: [Brass, $64]}
        - tool: {name: order, label: Ordered, ask: "Order it for $64?", declined: "All right, I will leave it.", button: Order it}
      pace: 10
      follow_up: {after: 8h, text: Your lamp has shipped. It arrives by noon.}
  - wait: settled
  - caption: The question waits wherever you are.
  - launch: web
  - join: {surface: web, conversation: chat}
  - wait: settled
  - lock: web
  - wait: settled
  - caption: One tap, and it is done once.
  - approve: web
  - wait: settled
  - caption: Later, it follows up by itself.
  - lock: desktop
  - wait: settled
  - wait: 8h
  - wait: settled
  - caption: {text: You stay in charge., card: end}
