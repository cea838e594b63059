title: 中途加入并叫停
about: 手机在长回复的中途加入，按下停止，所有界面一起停。
tags: [story]
locale: zh
audience: true
devices: {desktop: 笔记本, web: 手机}
steps:
  - caption: {text: 随时加入, card: title, subtitle: 哪怕话才说到一半}
  - caption: 笔记本上开始生成一条很长的回复。
  - launch: desktop
  - start: {surface: desktop, conversation: speech, title: 婚礼致辞}
  - wait: settled
  - say: {surface: desktop, text: "写一段婚礼祝酒词。", reply: "各位亲朋好友，我认识这两位新人已经十二年了，今天我打算一年一年地讲给大家听。第一年要从三月里一个下雨的星期二说起，那天公交车晚点了，谁也没有带伞。", remember: {祝酒词: 已写好}, pace: 8}
  - wait: 2.5s
  - caption:
      text: 手机加入时，已经有了前面的内容。
      notes: 它先拿到已有的部分，再实时接收其余内容。
  - launch: web
  - join: {surface: web, conversation: speech}
  - wait: 3.5s
  - expect: {surface: web, caught_up_by: snapshot, can_stop: true}
  - screenshot: joined
  - caption: 点一下，两边停在同一个字上。
  - stop: web
  - wait: settled
  - expect: {surface: desktop, streaming: "", can_stop: false, count: 2}
  - expect: {conversation: speech, turns: [interrupted], recall: {}}
  - screenshot: stopped
  - caption: {text: 哪台设备都能叫停。, card: end}
