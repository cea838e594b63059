title: "Flaw: one thread per agent"
about: Keyed by agent alone, two conversations with Mira become one.
tags: [flaw]
flaws: [global-thread]
violates: isolation
steps:
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: work}
  - start: {surface: web, conversation: birthday}
  - wait: settled
  - caption: A surprise is planned on the phone, while the desktop is on a projector.
  - say: {surface: web, text: The party is on Friday, reply: My lips are sealed.}
  - wait: settled
  - caption: With one thread per agent, the secret shows up at work.
