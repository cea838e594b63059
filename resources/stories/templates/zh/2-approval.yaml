title: 随时随地确认
about: 智能体先征求同意再行动，之后还会主动跟进。
devices: {desktop: 笔记本, avatar: 厨房, web: 手机}
locale: zh
audience: true
steps:
  - caption: {text: 随时随地确认, card: title, subtitle: 先问你，再行动}
  - caption: 它挑好了，先来问你。
  - launch: desktop
  - start: {surface: desktop, conversation: chat, title: 新台灯}
  - wait: settled
  - say:
      surface: desktop
      text: 帮我找一盏暖光台灯。
      reply:
        - tool: {name: search, label: 比较了 12 款台灯}
        - 这款可以调光，明天送到。
        - card: {title: 弧形台灯, lines: [黄铜, ¥399]}
        - tool: {name: order, label: 已下单, ask: "以 ¥399 下单吗？", declined: "好的，那就先不买。", button: 下单}
      pace: 10
      follow_up: {after: 8h, text: 台灯已发货，中午前送到。}
  - wait: settled
  - caption: 你在哪里，问题就在哪里等你。
  - launch: web
  - join: {surface: web, conversation: chat}
  - wait: settled
  - lock: web
  - wait: settled
  - caption: 轻点一下，只下一次单。
  - approve: web
  - wait: settled
  - caption: 过后，它会主动跟进。
  - lock: desktop
  - wait: settled
  - wait: 8h
  - wait: settled
  - caption: {text: 始终由你做主。, card: end}
