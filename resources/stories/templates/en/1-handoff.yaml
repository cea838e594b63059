title: It goes with you
about: One conversation moves from a laptop to a kitchen display to a phone.
devices: {desktop: Laptop, avatar: Kitchen, web: Phone}
locale: en
audience: true
steps:
  - caption: {text: It goes with you, card: title, subtitle: "One conversation, on every device"}
  - caption: {text: It begins at the desk., notes: Say what your product helps with.}
  - launch: desktop
  - start: {surface: desktop, conversation: chat, title: Dinner on Friday}
  - wait: settled
  - say: {surface: desktop, text: Help me plan dinner for six., reply: "Happy to. How about a mushroom risotto?", remember: {dish: mushroom risotto}, emotion: happy, pace: 10}
  - wait: settled
  - caption: In the kitchen, just ask.
  - wait: 3h
  - launch: avatar
  - join: {surface: avatar, conversation: chat}
  - wait: settled
  - say: {surface: avatar, text: "What do I need to buy?", reply: "For the mushroom risotto: rice, stock and parmesan.", pace: 10, spoken: true}
  - wait: spoken
  - caption: At the shop, the phone has it all.
  - launch: web
  - join: {surface: web, conversation: chat}
  - wait: settled
  - caption: {text: "One conversation, everywhere.", card: end}
