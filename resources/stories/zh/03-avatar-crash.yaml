title: 虚拟形象在回复中途崩溃
about: 窗口话说到一半就崩溃了。回复照常进行，窗口回来后接着显示。
tags: [story]
locale: zh
steps:
  - launch: desktop
  - launch: avatar
  - start: {surface: desktop, conversation: trip, title: 京都之旅}
  - wait: settled
  - join: {surface: avatar, conversation: trip}
  - wait: settled
  - caption: 桌面端和虚拟形象共用一段对话。
  - say: {surface: avatar, text: "帮我安排周六。", reply: "先去神社。中午在河边吃饭。下午穿过竹林。最后去祇园喝茶。", remember: {周六: 已安排}, emotion: happy, pace: 4}
  - wait: {event: turn.text_delta, count: 8}
  - crash: avatar
  - caption: 虚拟形象崩溃了。注意看桌面端的回复。
  - expect: {surface: avatar, connection: down}
  - wait: {event: turn.text_delta, count: 7}
  - screenshot: crashed
  - caption: 重新启动后，它从这条回复的中途接上。
  - launch: avatar
  - wait: 500ms
  - expect: {surface: avatar, connection: live, caught_up_by: snapshot, can_stop: true}
  - screenshot: {name: rejoined, windows: [avatar]}
  - wait: spoken
  - focus: lab
  - caption: 这一轮在运行时里完成，没有丢失，也没有重复。
  - expect: {conversation: trip, turns: [completed], memory: {周六: synced}}
