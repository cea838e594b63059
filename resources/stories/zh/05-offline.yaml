title: 断网再恢复
about: 手机进了隧道。消息先等着，之后只送达一次。
tags: [story]
locale: zh
steps:
  - launch: desktop
  - launch: web
  - start: {surface: web, conversation: dinner, title: 今天的晚饭}
  - wait: settled
  - join: {surface: desktop, conversation: dinner}
  - wait: settled
  - caption: 列车驶入隧道，手机断网了。
  - cut: web
  - wait: 1s
  - focus: web
  - say: {surface: web, text: "我会晚到十分钟。", reply: "没问题，已改到七点十分。", pace: 10}
  - caption: 消息没有丢，它在发件箱里等着。
  - expect: {surface: web, connection: reconnecting, outbox: ["我会晚到十分钟。"]}
  - screenshot: {name: waiting, windows: [web]}
  - focus: all
  - caption: 与此同时，家里的对话还在继续。
  - say: {surface: desktop, text: "订一张两人桌。", reply: "订好了，七点整。", pace: 10}
  - wait: settled
  - caption: 出了隧道，手机补上错过的内容，再发出等待的消息。
  - heal: web
  - wait: settled
  - caption: 两边顺序一致，每条消息恰好一次。
  - expect: {surface: web, connection: live, caught_up_by: replay, outbox: [], count: 4}
  - expect: {conversation: dinner, turns: [completed, completed]}
  - screenshot: caught-up
