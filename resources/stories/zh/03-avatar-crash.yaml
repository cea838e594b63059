title: 虚拟形象在回复中途崩溃
about: 智能屏话说到一半就崩溃了。回复照常进行，它回来后接着说。
tags: [story]
locale: zh
audience: true
devices: {desktop: 笔记本, avatar: 厨房}
steps:
  - caption: {text: 什么都不会丢, card: title, subtitle: 哪怕设备崩溃}
  - caption: 厨房里，Mira 开始安排行程。
  - launch: desktop
  - launch: avatar
  - start: {surface: desktop, conversation: trip, title: 京都之旅}
  - wait: settled
  - join: {surface: avatar, conversation: trip}
  - wait: settled
  - say: {surface: avatar, spoken: true, text: "帮我安排周六。", reply: "先去神社。中午在河边吃饭。下午穿过竹林，在寺院的池边歇一歇。最后去祇园喝茶。", remember: {周六: 已安排}, emotion: happy, pace: 3.6}
  - wait: 3s
  - caption:
      text: 智能屏崩溃了，回复还在继续。
      notes: 光线断了，笔记本上的文字却没停。回复本来就不在智能屏上运行。
  - crash: avatar
  - wait: 3.5s
  - expect: {surface: avatar, connection: down}
  - screenshot: crashed
  - caption:
      text: 它回来了，从这条回复的中途接上。
      notes: 按 L 可以显示控制室。这一轮只运行了一次。
  - launch: avatar
  - wait: 1s
  - expect: {surface: avatar, connection: live, caught_up_by: snapshot, can_stop: true}
  - screenshot: rejoined
  - wait: spoken
  - expect: {conversation: trip, turns: [completed], memory: {周六: synced}}
  - caption: {text: 不丢失，不重复。, card: end}
