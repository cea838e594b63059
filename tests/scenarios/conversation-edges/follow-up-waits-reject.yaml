title: A follow-up waits for the running turn under the reject policy
busy: reject
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: Watch, reply: Will do., follow_up: {after: 3s, text: News.}}
  - wait: settled
  - say: {surface: desktop, text: Talk, reply: a b c d e f, pace: 1}
  - wait: settled
  - expect: {surface: desktop, messages: [Watch, Will do., Talk, a b c d e f, News.]}
