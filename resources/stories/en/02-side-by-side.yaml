title: Two conversations at once
about: One agent answers in two places at the same time, and never mixes them up.
tags: [story]
locale: en
audience: true
devices: {desktop: Laptop, web: Phone}
steps:
  - caption: {text: Two things at once, card: title, subtitle: Each conversation keeps to itself}
  - caption:
      text: Two conversations, each with a thread and a colour.
      notes: It is one agent. The threads below the devices do not meet.
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: report, title: Quarterly report}
  - start: {surface: web, conversation: groceries, title: Groceries}
  - wait: settled
  - caption: Both are answered at once. Neither waits.
  - say: {surface: desktop, text: "Outline my report. It's due Friday.", reply: "**Due Friday**\n\n1. What we shipped\n2. What customers said\n3. What we will do next", remember: {deadline: Friday}, pace: 5}
  - wait: 300ms
  - say: {surface: web, text: "Add oat milk and lemons.", reply: "Oat milk and lemons are on the list. Anything for dinner?", remember: {list: oat milk and lemons}, pace: 5}
  - wait: 2s
  - expect: {conversation: report, turns: [streaming]}
  - expect: {conversation: groceries, turns: [streaming]}
  - screenshot: both-streaming
  - wait: settled
  - expect: {conversation: report, recall: {deadline: Friday}}
  - expect: {conversation: groceries, recall: {list: oat milk and lemons}}
  - caption:
      text: The laptop switches over, and the threads join.
      notes: Each conversation remembers only what was said in it.
  - join: {surface: desktop, conversation: groceries}
  - wait: 2s
  - expect: {surface: desktop, conversation: groceries, count: 2}
  - screenshot: switched
  - caption: {text: Never mixed up., card: end}
