title: "简单做法：每个智能体一条对话"
about: 对话归智能体所有时，不相干的对话会混在一起。
tags: [story, naive]
flaws: [global-thread]
violates: isolation
locale: zh
steps:
  - caption: 另一种直接的设计：每个智能体只有一份对话。
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: work, title: 团队会议}
  - start: {surface: web, conversation: party, title: 惊喜派对}
  - wait: settled
  - caption:
      text: 手机上说的秘密，出现在了会议里。
      notes: 桌面端正投在会议室的屏幕上。
  - say: {surface: web, text: "派对定在周五，别告诉任何人！", reply: 我一定保密。, pace: 10}
  - wait: 2s
  - expect: {surface: desktop, count: 2}
  - screenshot: leaked
