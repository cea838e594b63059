title: Two conversations at once
about: One agent answers in two places at the same time, and never mixes them up.
tags: [story]
locale: en
steps:
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: report, title: Quarterly report}
  - start: {surface: web, conversation: groceries, title: Groceries}
  - wait: settled
  - caption: One agent, two conversations. Each has an anchor and a colour of its own.
  - say: {surface: desktop, text: "Outline my report. It's due Friday.", reply: "**Due Friday**\n\n1. What we shipped\n2. What customers said\n3. What we will do next", remember: {deadline: Friday}, pace: 5}
  - wait: 600ms
  - say: {surface: web, text: "Add oat milk and lemons.", reply: "Oat milk and lemons are on the list. Anything for dinner?", remember: {list: oat milk and lemons}, pace: 5}
  - wait: 1.2s
  - caption: Both replies are under way. Neither waits for the other.
  - expect: {conversation: report, turns: [streaming]}
  - expect: {conversation: groceries, turns: [streaming]}
  - screenshot: both-streaming
  - wait: settled
  - caption: Each conversation remembers only what was said in it.
  - expect: {conversation: report, recall: {deadline: Friday}}
  - expect: {conversation: groceries, recall: {list: oat milk and lemons}}
  - caption: The desktop can switch over. Now the colours match.
  - join: {surface: desktop, conversation: groceries}
  - wait: 2s
  - expect: {surface: desktop, conversation: groceries, count: 2}
  - screenshot: {name: switched, windows: [desktop]}
