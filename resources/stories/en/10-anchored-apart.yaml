title: "Anchored: conversations stay apart"
about: The same steps with two anchors. The secret stays where it was told.
tags: [story, anchored]
locale: en
steps:
  - caption: An anchor names both the agent and the conversation.
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: work, title: Team meeting}
  - start: {surface: web, conversation: party, title: Surprise party}
  - wait: settled
  - caption:
      text: A secret is told on the phone, and stays there.
      notes: The desktop is on the meeting room's projector.
  - say: {surface: web, text: "The party is on Friday. Tell nobody!", reply: My lips are sealed., pace: 10}
  - wait: 2s
  - expect: {surface: desktop, messages: []}
  - expect: {surface: web, count: 2}
  - screenshot: kept-apart
