title: 一天，三个界面
about: 在电脑前、用语音、在手机上规划同一次旅行，始终是同一段对话。
tags: [story]
locale: zh
audience: true
devices: {desktop: 笔记本, avatar: 厨房, web: 手机}
steps:
  - caption: {text: "一天，一段对话", card: title, subtitle: "在桌前，在厨房，在列车上"}
  - caption:
      text: 早上，在电脑前开始规划旅行。
      notes: 饮食偏好只在这里说一次。
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: 京都之旅}
  - wait: settled
  - say: {surface: desktop, text: "四月去京都，我吃素。", reply: "太好了！每一餐我都会安排素食。", remember: {饮食: 素食}, emotion: happy, pace: 10}
  - wait: settled
  - expect: {conversation: trip, memory: {饮食: synced}}
  - caption:
      text: 午饭时开口就问，不必再说一遍。
      notes: 笔记本上亮起的词，就是早上记下的那件事。
  - wait: 3h
  - launch: avatar
  - join: {surface: avatar, conversation: trip}
  - wait: settled
  - say: {surface: avatar, spoken: true, text: "去哪里吃饭好？", reply: "去岚山吃寺院料理吧，全是素食。", emotion: excited, pace: 10}
  - wait: 2s
  - expect: {surface: avatar, speaking: true}
  - screenshot: speaking
  - wait: spoken
  - caption:
      text: 回家的路上，手机里有一整天的对话。
      notes: 对话不属于其中任何一台设备。
  - wait: 6h
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: settled
  - expect: {surface: web, count: 4}
  - caption: 在一处回答，三处同步。
  - say: {surface: web, text: "订在周六吧。", reply: "订好了，周六中午。", remember: {午餐: 周六中午}, emotion: celebrating, pace: 10}
  - wait: spoken
  - expect: {surface: desktop, count: 6}
  - expect: {conversation: trip, turns: [completed, completed, completed]}
  - screenshot: evening
  - caption: {text: 三块屏幕，一段对话。, card: end}
