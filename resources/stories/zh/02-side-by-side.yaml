title: 同时进行的两段对话
about: 同一个智能体同时在两处回答，互不混淆。
tags: [story]
locale: zh
audience: true
devices: {desktop: 笔记本, web: 手机}
steps:
  - caption: {text: 一心二用, card: title, subtitle: 每段对话各管各的}
  - caption:
      text: 两段对话，各有自己的光线和颜色。
      notes: 智能体只有一个，设备下方的两条光线却互不相连。
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: report, title: 季度报告}
  - start: {surface: web, conversation: groceries, title: 买菜清单}
  - wait: settled
  - caption: 两边同时回答，谁也不用等谁。
  - say: {surface: desktop, text: "帮我列报告提纲，周五要交。", reply: "**周五截止**\n\n1. 已交付的成果\n2. 客户的反馈\n3. 下一步计划", remember: {截止: 周五}, pace: 5}
  - wait: 300ms
  - say: {surface: web, text: "加上燕麦奶和柠檬。", reply: "燕麦奶和柠檬已加入清单。晚饭还要买什么？", remember: {清单: 燕麦奶和柠檬}, pace: 5}
  - wait: 2s
  - expect: {conversation: report, turns: [streaming]}
  - expect: {conversation: groceries, turns: [streaming]}
  - screenshot: both-streaming
  - wait: settled
  - expect: {conversation: report, recall: {截止: 周五}}
  - expect: {conversation: groceries, recall: {清单: 燕麦奶和柠檬}}
  - caption:
      text: 笔记本切换过去，两条光线合为一条。
      notes: 每段对话只记得在它里面说过的事。
  - join: {surface: desktop, conversation: groceries}
  - wait: 2s
  - expect: {surface: desktop, conversation: groceries, count: 2}
  - screenshot: switched
  - caption: {text: 从不混淆。, card: end}
