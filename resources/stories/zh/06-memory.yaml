title: 记忆的四种结局
about: 写往 Realm 的记忆可能已同步、待同步、有冲突或已失效。
tags: [story]
locale: zh
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: 京都之旅}
  - wait: settled
  - focus: desktop
  - caption: "已同步：智能体记下一件事，Realm 确认收到。"
  - say: {surface: desktop, text: "我吃素。", reply: 记下了。, remember: {饮食: 素食}}
  - wait: 2s
  - expect: {conversation: trip, memory: {饮食: synced}}
  - caption: "待同步：连不上 Realm，新的记忆先等着，但已经可以使用。"
  - cut: realm
  - say: {surface: desktop, text: "预算 800，住祇园，护照号 X123。", reply: 三件都记下了。, remember: {预算: 800, 酒店: 祇园, 护照: X123}}
  - wait: 2s
  - expect: {conversation: trip, memory: {预算: pending, 酒店: pending, 护照: pending}}
  - screenshot: pending
  - caption: 这期间，另一台设备调低了预算，Realm 也禁止保存护照号。
  - edit_remote: {conversation: trip, key: 预算, value: 600}
  - invalidate: {conversation: trip, key: 护照, reason: 个人信息}
  - heal: realm
  - wait: settled
  - focus: lab
  - caption: "有冲突：预算在两边都改过，两个值都保留。"
  - caption: "已失效：护照号被禁止，之后的提示词不会再用到它。"
  - expect: {conversation: trip, memory: {预算: conflict, 酒店: synced, 护照: invalidated}}
  - screenshot: outcomes
  - caption: 冲突由用户决定，没有任何内容被悄悄覆盖。
  - resolve: {surface: desktop, key: 预算, keep: remote}
  - wait: 2s
  - expect: {conversation: trip, recall: {饮食: 素食, 预算: 600, 酒店: 祇园}}
