title: "Flaw: recall ignores the conversation"
about: A fact told in one conversation is in the prompt of another.
tags: [flaw]
flaws: [unscoped-recall]
violates: isolation
steps:
  - launch: desktop
  - launch: web
  - start: {surface: web, conversation: private}
  - start: {surface: desktop, conversation: work}
  - caption: Something personal is said in a private conversation.
  - say: {surface: web, text: My diagnosis is migraine}
  - wait: settled
  - say: {surface: desktop, text: "What do you remember?"}
  - wait: settled
  - caption: The agent brings it up at work.
