title: A follow-up's reply that arrives while its page is on the way is shown once
sizes: {page: 1, prompt: 1, tail: 4}
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip}
  - say: {surface: desktop, text: Watch, reply: Will do., follow_up: {after: 2s, text: Some news for you.}}
  - wait: settled
  - wait: {event: turn.started}
  - say: {surface: desktop, text: Thanks, reply: Welcome., pace: 1}
  - wait: 20ms
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: 100ms
  - scroll_back: web
  - wait: settled
  - expect: {surface: web, messages: [Some news for you., Thanks, Welcome.]}
