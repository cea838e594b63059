title: 记忆的四种结局
about: 写往 Realm 的记忆可能已同步、待同步、有冲突或已失效。
tags: [story]
locale: zh
steps:
  - caption: {text: 记忆的四种结局, card: title, subtitle: 看看内部机制}
  - caption:
      text: "已同步：Realm 确认收到。"
      notes: Realm 是比运行时更持久的存储。
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: 京都之旅}
  - wait: settled
  - say: {surface: desktop, text: "我吃素。", reply: 记下了。, remember: {饮食: 素食}}
  - wait: 2s
  - expect: {conversation: trip, memory: {饮食: synced}}
  - caption:
      text: "待同步：连不上 Realm，新的记忆先等着。"
      notes: 智能体已经可以使用它们。
  - cut: realm
  - say: {surface: desktop, text: "预算 800，住祇园，护照号 X123。", reply: 三件都记下了。, remember: {预算: 800, 酒店: 祇园, 护照: X123}}
  - wait: 2s
  - expect: {conversation: trip, memory: {预算: pending, 酒店: pending, 护照: pending}}
  - screenshot: pending
  - caption:
      text: "有冲突：预算在别处改过。已失效：护照号被禁止保存。"
      notes: 两个预算都保留。之后的提示词不会再用到护照号。
  - edit_remote: {conversation: trip, key: 预算, value: 600}
  - invalidate: {conversation: trip, key: 护照, reason: 个人信息}
  - heal: realm
  - wait: settled
  - expect: {conversation: trip, memory: {预算: conflict, 酒店: synced, 护照: invalidated}}
  - screenshot: outcomes
  - caption: 冲突由用户决定，没有内容被悄悄覆盖。
  - focus: lab
  - wait: 2s
  - resolve: {surface: desktop, key: 预算, keep: remote}
  - wait: 2s
  - expect: {conversation: trip, recall: {饮食: 素食, 预算: 600, 酒店: 祇园}}
