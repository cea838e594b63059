title: Mira 会回来找你
about: 智能体会主动跟进。在一台设备上读过，其他设备的通知就消失。
tags: [story]
locale: zh
audience: true
devices: {desktop: 笔记本, web: 手机}
steps:
  - caption: {text: Mira 会回来找你, card: title, subtitle: 同一件事不说两遍}
  - caption: 交代一句，就去忙别的。
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: flights, title: 飞大阪的机票}
  - wait: settled
  - join: {surface: web, conversation: flights}
  - lock: web
  - wait: settled
  - say:
      surface: desktop
      text: 降价了告诉我。
      reply: 我会盯着的。
      pace: 12
      follow_up: {after: 4h, text: "机票降到 61,000 日元了。"}
  - wait: settled
  - caption:
      text: 无论你在哪里，Mira 都会先开口。
      notes: 没有人发消息。就算中途重启，这条跟进也不会丢。
  - lock: desktop
  - wait: 800ms
  - wait: 4h
  - wait: settled
  - expect: {surface: web, notifications: ["机票降到 61,000 日元了。"]}
  - screenshot: notified
  - caption:
      text: 在手机上读过，笔记本上的通知就没了。
      notes: 每段对话只有一个已读标记，所有设备共用。
  - unlock: web
  - wait: settled
  - expect: {surface: desktop, notifications: [], unread: []}
  - screenshot: read
  - caption: {text: 一处已读，处处已读。, card: end}
