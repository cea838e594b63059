title: The avatar crashes mid-reply
about: A window dies in the middle of a sentence. The reply goes on, and the window picks it up.
tags: [story]
locale: en
steps:
  - launch: desktop
  - launch: avatar
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - join: {surface: avatar, conversation: trip}
  - wait: settled
  - caption: The desktop and the avatar share one conversation.
  - say: {surface: avatar, text: "Plan Saturday for me.", reply: "Start at the shrine. Have lunch by the river. Walk through the bamboo grove. End with tea in Gion.", remember: {Saturday: planned}, emotion: happy, pace: 3}
  - wait: {event: turn.text_delta, count: 7}
  - crash: avatar
  - caption: The avatar crashes. Watch the reply on the desktop.
  - expect: {surface: avatar, connection: down}
  - wait: {event: turn.text_delta, count: 5}
  - screenshot: crashed
  - caption: Relaunched, it rejoins in the middle of the same reply.
  - launch: avatar
  - wait: 500ms
  - expect: {surface: avatar, connection: live, caught_up_by: snapshot, can_stop: true}
  - screenshot: {name: rejoined, windows: [avatar]}
  - wait: spoken
  - focus: lab
  - caption: The turn ran in the runtime. Nothing was lost, and nothing ran twice.
  - expect: {conversation: trip, turns: [completed], memory: {Saturday: synced}}
