title: One day, three surfaces
about: A trip is planned at a desk, out loud and on a phone. It is one conversation throughout.
tags: [story]
locale: en
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - caption: In the morning, a trip begins at the desk.
  - say: {surface: desktop, text: "Kyoto in April. I'm vegetarian.", reply: "Lovely! I'll keep every meal vegetarian.", remember: {diet: vegetarian}, emotion: happy, pace: 10}
  - wait: settled
  - wait: 1s
  - expect: {conversation: trip, memory: {diet: synced}}
  - wait: 3h
  - launch: avatar
  - join: {surface: avatar, conversation: trip}
  - wait: settled
  - focus: avatar
  - caption: At lunch the avatar carries on. Nothing needs saying twice.
  - say: {surface: avatar, text: "Where should I eat?", reply: "Try a temple lunch in Arashiyama. It's all vegetarian.", emotion: excited, pace: 10}
  - wait: 2s
  - expect: {surface: avatar, speaking: true}
  - screenshot: {name: speaking, windows: [avatar]}
  - wait: spoken
  - wait: 6h
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: settled
  - focus: web
  - caption: On the train home, the phone has the whole day.
  - expect: {surface: web, count: 4}
  - focus: all
  - say: {surface: web, text: "Book it for Saturday.", reply: "Done. Saturday at noon.", remember: {lunch: Saturday at noon}, emotion: celebrating, pace: 10}
  - wait: spoken
  - caption: Three surfaces, one anchor. The conversation belongs to none of them.
  - expect: {surface: desktop, count: 6}
  - expect: {conversation: trip, turns: [completed, completed, completed]}
  - screenshot: evening
