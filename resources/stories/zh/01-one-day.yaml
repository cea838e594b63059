title: 一天，三个界面
about: 在电脑前、用语音、在手机上规划同一次旅行，始终是同一段对话。
tags: [story]
locale: zh
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: 京都之旅}
  - wait: settled
  - caption: 早上，在电脑前开始规划旅行。
  - say: {surface: desktop, text: "四月去京都，我吃素。", reply: "太好了！每一餐我都会安排素食。", remember: {饮食: 素食}, emotion: happy, pace: 10}
  - wait: settled
  - wait: 1s
  - expect: {conversation: trip, memory: {饮食: synced}}
  - wait: 3h
  - launch: avatar
  - join: {surface: avatar, conversation: trip}
  - wait: settled
  - focus: avatar
  - caption: 午休时由虚拟形象接着聊，不必再说一遍。
  - say: {surface: avatar, text: "去哪里吃饭好？", reply: "去岚山吃寺院料理吧，全是素食。", emotion: excited, pace: 10}
  - wait: 2s
  - expect: {surface: avatar, speaking: true}
  - screenshot: {name: speaking, windows: [avatar]}
  - wait: spoken
  - wait: 6h
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: settled
  - focus: web
  - caption: 回家的路上，手机里有一整天的对话。
  - expect: {surface: web, count: 4}
  - focus: all
  - say: {surface: web, text: "订在周六吧。", reply: "订好了，周六中午。", remember: {午餐: 周六中午}, emotion: celebrating, pace: 10}
  - wait: spoken
  - caption: 三个界面，一个锚点。对话不属于其中任何一个。
  - expect: {surface: desktop, count: 6}
  - expect: {conversation: trip, turns: [completed, completed, completed]}
  - screenshot: evening
