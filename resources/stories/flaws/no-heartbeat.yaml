title: "Flaw: a dead link goes unnoticed"
about: With no pings, a surface whose frames vanish goes on saying that it is live.
tags: [flaw]
flaws: [no-heartbeat]
violates: freshness
steps:
  - launch: desktop
  - launch: web
  - start: {surface: desktop, conversation: train}
  - wait: settled
  - join: {surface: web, conversation: train}
  - wait: settled
  - caption: The phone enters a tunnel. Nobody tells it.
  - blackhole: web
  - say: {surface: desktop, text: Which platform, reply: Platform nine.}
  - wait: 16s
  - caption: It has missed the whole exchange, and still shows Live.
