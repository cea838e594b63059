title: 随你而行
about: 同一段对话，从笔记本到厨房屏幕，再到手机。
devices: {desktop: 笔记本, avatar: 厨房, web: 手机}
locale: zh
audience: true
steps:
  - caption: {text: 随你而行, card: title, subtitle: "一段对话，每台设备都在"}
  - caption: {text: 一切从书桌前开始。, notes: 说说你的产品能帮什么忙。}
  - launch: desktop
  - start: {surface: desktop, conversation: chat, title: 周五晚餐}
  - wait: settled
  - say: {surface: desktop, text: 帮我安排六个人的晚餐。, reply: "好呀。来一道蘑菇烩饭怎么样？", remember: {主菜: 蘑菇烩饭}, emotion: happy, pace: 10}
  - wait: settled
  - caption: 到了厨房，开口问就好。
  - wait: 3h
  - launch: avatar
  - join: {surface: avatar, conversation: chat}
  - wait: settled
  - say: {surface: avatar, text: "我要买些什么？", reply: "做蘑菇烩饭需要大米、高汤和奶酪。", pace: 10, spoken: true}
  - wait: spoken
  - caption: 到了商店，手机里全都有。
  - launch: web
  - join: {surface: web, conversation: chat}
  - wait: settled
  - caption: {text: "一段对话，处处都在。", card: end}
