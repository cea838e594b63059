title: One day, three surfaces
about: A trip is planned at a desk, out loud and on a phone. It is one conversation throughout.
tags: [story]
locale: en
audience: true
devices: {desktop: Laptop, avatar: Kitchen, web: Phone}
steps:
  - caption: {text: "One day, one conversation", card: title, subtitle: "At the desk, in the kitchen, on the train"}
  - caption:
      text: In the morning, a trip begins at the desk.
      notes: The diet is said once, here.
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - say: {surface: desktop, text: "Kyoto in April. I'm vegetarian.", reply: "Lovely! I'll keep every meal vegetarian.", remember: {diet: vegetarian}, emotion: happy, pace: 10}
  - wait: settled
  - expect: {conversation: trip, memory: {diet: synced}}
  - caption:
      text: At lunch, just ask. Nothing needs saying twice.
      notes: The lit word on the laptop is the fact from this morning.
  - wait: 3h
  - launch: avatar
  - join: {surface: avatar, conversation: trip}
  - wait: settled
  - say: {surface: avatar, spoken: true, text: "Where should I eat?", reply: "Try a temple lunch in Arashiyama. It's all vegetarian.", emotion: excited, pace: 10}
  - wait: 2s
  - expect: {surface: avatar, speaking: true}
  - screenshot: speaking
  - wait: spoken
  - caption:
      text: On the train home, the phone has the whole day.
      notes: The conversation belongs to none of the three devices.
  - wait: 6h
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: settled
  - expect: {surface: web, count: 4}
  - caption: Answer on one, and all three follow.
  - say: {surface: web, text: "Book it for Saturday.", reply: "Done. Saturday at noon.", remember: {lunch: Saturday at noon}, emotion: celebrating, pace: 10}
  - wait: spoken
  - expect: {surface: desktop, count: 6}
  - expect: {conversation: trip, turns: [completed, completed, completed]}
  - screenshot: evening
  - caption: {text: Three screens. One conversation., card: end}
