title: The avatar crashes mid-reply
about: The reply goes on without the avatar, which rejoins with nothing missing.
steps:
  - launch: desktop
  - launch: avatar
  - start: {surface: desktop, conversation: trip, title: Kyoto trip}
  - wait: settled
  - join: {surface: avatar, conversation: trip}
  - say: {surface: desktop, text: Plan Saturday, reply: Temples in the morning and the river at dusk., pace: 8}
  - wait: {event: turn.text_delta, count: 4, surface: avatar}
  - crash: avatar
  - wait: settled
  - pause: Desktop has the whole reply. Avatar says that it crashed, and offers Relaunch. Leave it, and go on.
  - launch: avatar
  - wait: settled
  - expect: {surface: avatar, messages: [Plan Saturday, Temples in the morning and the river at dusk.]}
