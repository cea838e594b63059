title: "简单做法：每个界面一条对话"
about: 对话归窗口所有时，人换了设备，对话却留在原地。
tags: [story, naive]
flaws: [per-surface-thread]
violates: identity
locale: zh
steps:
  - caption: 最直接的设计：每个界面各存一份对话。
  - launch: desktop
  - start: {surface: desktop, conversation: lisbon, title: 里斯本}
  - wait: settled
  - say: {surface: desktop, text: "我们中午落地。", reply: "那就先吃午饭。", pace: 10}
  - wait: settled
  - caption: 手机打开同一段对话，里面却是空的。
  - launch: web
  - join: {surface: web, conversation: lisbon}
  - wait: 1.5s
  - expect: {surface: web, messages: []}
  - screenshot: empty
