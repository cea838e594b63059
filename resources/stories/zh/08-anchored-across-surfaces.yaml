title: "锚点做法：所有界面同一条对话"
about: 同样的步骤，加上锚点，对话跟着人走。
tags: [story, anchored]
locale: zh
steps:
  - caption: 有了锚点，对话由运行时保管。
  - launch: desktop
  - start: {surface: desktop, conversation: lisbon, title: 里斯本}
  - wait: settled
  - say: {surface: desktop, text: "我们中午落地。", reply: "那就先吃午饭。", pace: 10}
  - wait: settled
  - caption: 手机打开同一段对话，内容全都在。
  - launch: web
  - join: {surface: web, conversation: lisbon}
  - wait: 1.5s
  - expect: {surface: web, messages: ["我们中午落地。", "那就先吃午饭。"]}
  - screenshot: carried-over
