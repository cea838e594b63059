title: "锚点做法：对话互不相通"
about: 同样的步骤，两个锚点，秘密留在原处。
tags: [story, anchored]
locale: zh
steps:
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: work, title: 团队会议}
  - start: {surface: web, conversation: party, title: 惊喜派对}
  - wait: settled
  - caption: 锚点同时指明智能体和对话。
  - caption: 桌面端正在投屏，手机上在悄悄筹备惊喜。
  - say: {surface: web, text: "派对定在周五，别告诉别人！", reply: 我一定保密。, pace: 10}
  - wait: 2s
  - caption: 会议的对话里什么也没有出现。
  - expect: {surface: desktop, messages: []}
  - expect: {surface: web, count: 2}
  - screenshot: kept-apart
