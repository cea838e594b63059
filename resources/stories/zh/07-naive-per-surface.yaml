title: "简单做法：每个界面一条对话"
about: 对话归窗口所有时，人换了设备，对话却留在原地。
tags: [story, naive]
flaws: [per-surface-thread]
violates: identity
locale: zh
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: lisbon, title: 里斯本}
  - wait: settled
  - caption: 最直接的设计：每个界面各自保存一条对话。
  - say: {surface: desktop, text: "我们中午落地。", reply: "那就先吃午饭。", pace: 10}
  - wait: settled
  - caption: 到了机场，用手机打开同一段对话。
  - launch: web
  - join: {surface: web, conversation: lisbon}
  - wait: 1.5s
  - caption: 里面是空的，一切都得重说。
  - expect: {surface: web, messages: []}
  - screenshot: empty
