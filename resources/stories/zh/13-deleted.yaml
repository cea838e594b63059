title: 删了就是删了
about: 在一台设备上重命名并删除对话。断网的手机不会把它带回来。
tags: [story]
locale: zh
audience: true
devices: {desktop: 笔记本, web: 手机}
steps:
  - caption: {text: 删了就是删了, card: title, subtitle: 每台设备都一样}
  - caption: 在手机上筹划一个惊喜。
  - launch: desktop
  - launch: web
  - start: {surface: web, conversation: gift, title: 生日礼物}
  - wait: settled
  - join: {surface: desktop, conversation: gift}
  - wait: settled
  - say: {surface: web, text: "送爱爬山的人什么好？", reply: 一只轻便的炉子，加一张下次路线的地图。, pace: 12}
  - wait: settled
  - caption: 改一处名字，两处都变。
  - rename: {surface: desktop, title: 报税表格}
  - wait: settled
  - expect: {surface: web, conversations: [报税表格]}
  - caption:
      text: 手机断网时，这段对话被删除了。
      notes: 很多产品正是在这里让删掉的对话又冒出来。
  - cut: web
  - wait: 1s
  - delete: desktop
  - wait: settled
  - screenshot: deleted
  - caption: 手机恢复连接，也把它清除了。
  - heal: web
  - wait: settled
  - expect: {surface: web, conversations: []}
  - screenshot: gone
  - caption: {text: 删掉的不会再回来。, card: end}
