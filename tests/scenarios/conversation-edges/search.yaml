title: Search finds titles and text of any age, in Chinese too, and recent text while Realm is away
history:
  - {conversation: old, title: Kyoto, messages: [我想去岚山看竹林, 好的 Café]}
  - {conversation: long, title: Long, turns: 300}
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: new, title: Errands}
  - cut: realm
  - say: {surface: desktop, text: Buy a KETTLE, reply: [{card: {title: Copper pot}}]}
  - wait: settled
  - search: {surface: desktop, text: pot copper}
  - wait: settled
  - expect: {surface: desktop, conversations: [Errands]}
  - heal: realm
  - wait: settled
  - search: {surface: desktop, text: 岚山}
  - wait: 100ms
  - expect: {surface: desktop, conversations: [Kyoto]}
  - search: {surface: desktop, text: "day 1?"}
  - wait: settled
  - expect: {surface: desktop, conversations: [Long]}
  - search: {surface: desktop, text: kyo}
  - expect: {surface: desktop, conversations: [Kyoto]}
  - search: {surface: desktop, text: "kettle 岚山"}
  - wait: settled
  - expect: {surface: desktop, conversations: []}
  - search: {surface: desktop, text: CAFE}
  - wait: settled
  - expect: {surface: desktop, conversations: [Kyoto]}
