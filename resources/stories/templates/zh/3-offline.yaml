title: 什么都不会丢
about: 手机断网，笔记本崩溃，对话照常继续。
devices: {desktop: 笔记本, avatar: 厨房, web: 手机}
locale: zh
audience: true
steps:
  - caption: {text: 什么都不会丢, card: title, subtitle: "进了隧道不会，崩溃了也不会"}
  - caption: 两台设备，同一段对话。
  - launch: desktop
  - start: {surface: desktop, conversation: chat, title: 团队会议}
  - wait: settled
  - say: {surface: desktop, text: 安排十点开会。, reply: 好了，已经邀请了所有人。, pace: 10}
  - wait: settled
  - launch: web
  - join: {surface: web, conversation: chat}
  - wait: settled
  - caption: 没有信号，消息先等着。
  - cut: web
  - wait: settled
  - say: {surface: web, text: 我要晚一点到。, reply: 已经改到十点半。, pace: 10}
  - wait: settled
  - caption: 恢复联网，消息只送达一次。
  - heal: web
  - wait: settled
  - caption: 笔记本崩溃了。
  - crash: desktop
  - wait: settled
  - caption: 重新启动，一个字都不少。
  - launch: desktop
  - wait: settled
  - caption: {text: 从停下的地方继续。, card: end}
