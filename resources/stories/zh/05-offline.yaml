title: 断网再恢复
about: 手机进了隧道。消息先等着，之后只送达一次。
tags: [story]
locale: zh
audience: true
devices: {desktop: 笔记本, web: 手机}
steps:
  - caption: {text: 穿过隧道, card: title, subtitle: 等着的消息不会丢}
  - caption: 列车驶入隧道。
  - launch: desktop
  - launch: web
  - start: {surface: web, conversation: dinner, title: 今天的晚饭}
  - wait: settled
  - join: {surface: desktop, conversation: dinner}
  - wait: settled
  - cut: web
  - wait: 1s
  - caption:
      text: 消息在手机上等着。
      notes: 就算手机重启，它也还在。
  - say: {surface: web, text: "我会晚到十分钟。", reply: "没问题，已改到七点十分。", pace: 10}
  - wait: 1s
  - expect: {surface: web, connection: reconnecting, outbox: ["我会晚到十分钟。"]}
  - screenshot: waiting
  - caption: 与此同时，家里的对话还在继续。
  - say: {surface: desktop, text: "订一张两人桌。", reply: "订好了，七点整。", pace: 10}
  - wait: settled
  - caption:
      text: 出了隧道，光线重新接上。
      notes: 手机先补上错过的内容，再发出等待的消息。
  - heal: web
  - wait: settled
  - expect: {surface: web, connection: live, caught_up_by: replay, outbox: [], count: 4}
  - expect: {conversation: dinner, turns: [completed, completed]}
  - screenshot: caught-up
  - caption: {text: "每条消息，恰好一次。", card: end}
