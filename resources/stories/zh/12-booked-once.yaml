title: 点了两次，只下一单
about: 同一个问题在两台设备上被批准，其中一台还断着网。订单只下一次。
tags: [story]
locale: zh
audience: true
devices: {avatar: 厨房, web: 手机}
steps:
  - caption: {text: "点了两次，只下一单", card: title}
  - caption: 花钱之前，Mira 先问你。
  - launch: avatar
  - launch: web
  - start: {surface: avatar, conversation: dinner, title: 今天的晚饭}
  - wait: settled
  - join: {surface: web, conversation: dinner}
  - wait: settled
  - say:
      surface: avatar
      spoken: true
      text: 点我们常吃的那家面。
      pace: 12
      reply:
        - tool: {name: order, label: 下单, ask: "两碗共 2,400 日元，要下单吗？", button: 下单, result: 30 分钟}
        - 晚饭在路上了。
  - wait: spoken
  - caption:
      text: 一个人在没信号的电梯里点了同意。
      notes: 这个回答和普通消息一样，在手机上等着。
  - cut: web
  - wait: 1s
  - approve: web
  - wait: 1s
  - expect: {conversation: dinner, effects: []}
  - screenshot: waiting
  - caption: 另一个人在厨房也点了同意。
  - approve: avatar
  - wait: spoken
  - caption:
      text: 迟到的回答送到了，什么也没改变。
      notes: 每个回答都指明它回答的问题，先到的算数。
  - heal: web
  - wait: settled
  - expect: {conversation: dinner, tools: [done], effects: [order]}
  - screenshot: ordered
  - caption: {text: 只下一单。, card: end}
