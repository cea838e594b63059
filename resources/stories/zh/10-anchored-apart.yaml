title: "锚点做法：对话互不相通"
about: 同样的步骤，两个锚点，秘密留在原处。
tags: [story, anchored]
locale: zh
steps:
  - caption: 锚点同时指明智能体和对话。
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: work, title: 团队会议}
  - start: {surface: web, conversation: party, title: 惊喜派对}
  - wait: settled
  - caption:
      text: 手机上说的秘密，只留在手机上。
      notes: 桌面端正投在会议室的屏幕上。
  - say: {surface: web, text: "派对定在周五，别告诉任何人！", reply: 我一定保密。, pace: 10}
  - wait: 2s
  - expect: {surface: desktop, messages: []}
  - expect: {surface: web, count: 2}
  - screenshot: kept-apart
