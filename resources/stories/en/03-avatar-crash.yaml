title: The avatar crashes mid-reply
about: A display dies in the middle of a sentence. The reply goes on, and the display picks it up.
tags: [story]
locale: en
audience: true
devices: {desktop: Laptop, avatar: Kitchen}
steps:
  - caption: {text: Nothing is lost, card: title, subtitle: Even when a device crashes}
  - caption: In the kitchen, Mira starts on a plan.
  - launch: desktop
  - launch: avatar
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - join: {surface: avatar, conversation: trip}
  - wait: settled
  - say: {surface: avatar, spoken: true, text: "Plan Saturday for me.", reply: "Start at the shrine. Have lunch by the river. Walk through the bamboo grove, and rest by the temple pond. End the day with tea in Gion.", remember: {Saturday: planned}, emotion: happy, pace: 2.6}
  - wait: 3s
  - caption:
      text: The display crashes. The reply goes on.
      notes: The thread breaks, and the words keep coming on the laptop. The reply never ran on the display.
  - crash: avatar
  - wait: 3.5s
  - expect: {surface: avatar, connection: down}
  - screenshot: crashed
  - caption:
      text: It comes back in the middle of the same reply.
      notes: Press L to show the control room. The turn ran once.
  - launch: avatar
  - wait: 1s
  - expect: {surface: avatar, connection: live, caught_up_by: snapshot, can_stop: true}
  - screenshot: rejoined
  - wait: spoken
  - expect: {conversation: trip, turns: [completed], memory: {Saturday: synced}}
  - caption: {text: Nothing lost. Nothing twice., card: end}
