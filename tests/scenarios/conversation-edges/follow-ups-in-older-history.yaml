title: The empty positions of follow-ups are no holes in a page
sizes: {page: 2, prompt: 2, tail: 2}
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - repeat: {times: 3, steps: [{say: {surface: desktop, text: Watch, reply: Will do., follow_up: {after: 1s, text: News.}}}, {wait: 5s}]}
  - launch: web
  - join: {surface: web, conversation: trip}
  - wait: settled
  - repeat: {times: 4, steps: [{scroll_back: web}, {wait: settled}]}
  - expect: {surface: web, count: 9}
