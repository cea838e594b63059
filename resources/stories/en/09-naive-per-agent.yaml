title: "Naive: one thread for each agent"
about: When the agent owns the thread, separate conversations run together.
tags: [story, naive]
flaws: [global-thread]
violates: isolation
locale: en
steps:
  - caption: The other obvious design gives each agent a single thread.
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: work, title: Team meeting}
  - start: {surface: web, conversation: party, title: Surprise party}
  - wait: settled
  - caption:
      text: A secret is told on the phone, and shows up in the meeting.
      notes: The desktop is on the meeting room's projector.
  - say: {surface: web, text: "The party is on Friday. Tell nobody!", reply: My lips are sealed., pace: 10}
  - wait: 2s
  - expect: {surface: desktop, count: 2}
  - screenshot: leaked
