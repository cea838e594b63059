title: 在笔记本上提问，在手机上批准
about: 问题留在对话里，哪台设备都能回答。房间只订一次。
tags: [story]
locale: zh
audience: true
devices: {desktop: 笔记本, avatar: 厨房, web: 手机}
steps:
  - caption: {text: Mira 一路同行, card: title, subtitle: 一段对话，每块屏幕}
  - caption:
      text: 旅行从笔记本上开始。
      notes: 留意饮食偏好，它马上会被用到。
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: 京都之旅}
  - wait: settled
  - say: {surface: desktop, text: "五月去京都，我只吃素食。", reply: "好的，我记住了。", remember: {饮食: 素食}, emotion: happy, pace: 12}
  - wait: settled
  - caption:
      text: Mira 会查找，会记得，也会先问你。
      notes: 亮起的词来自记忆。没人同意，就不会预订。
  - say:
      surface: desktop
      text: 找个这样的地方，5 月 12 到 15 日
      attach: ../pictures/river.png
      pace: 12
      reply:
        - tool: {name: search, label: 查找旅馆, result: 找到 14 家, takes: 1.4s}
        - 这一家有素食厨房。
        - card: {title: 河畔旅馆, lines: [5 月 12–15 日 · 河景, "78,000 日元"], picture: ../pictures/inn.png}
        - tool: {name: book, label: 预订房间, ask: "要预订河畔旅馆吗？", button: 预订, result: 订单 4821}
        - 都安排好了。
  - wait: settled
  - expect: {conversation: trip, turns: [completed, waiting], effects: [search]}
  - caption:
      text: 无论你在哪里，问题都在等你。
      notes: Mira 提问时智能屏还没开。问题属于对话，不属于设备。
  - launch: avatar
  - join: {surface: avatar, conversation: trip}
  - wait: spoken
  - expect: {surface: avatar, asking: "要预订河畔旅馆吗？"}
  - caption:
      text: 在笔记本上提问，在回家路上批准。
      notes: 看，这个回答沿着光线传到另外两台设备。
  - wait: 550m
  - launch: web
  - join: {surface: web, conversation: trip}
  - lock: web
  - wait: 3s
  - screenshot: asking
  - approve: web
  - wait: settled
  - caption:
      text: 只订一次，每块屏幕都知道。
      notes: 就算两个人同时点，也只会订一次。
  - unlock: web
  - wait: spoken
  - expect: {conversation: trip, turns: [completed, completed], effects: [search, book]}
  - screenshot: booked
  - caption: {text: "一个 Mira，无处不在。", card: end}
