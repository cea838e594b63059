title: A tool that is still running at the end is waited for, however slow
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: Go, reply: [{tool: {name: ship, takes: 1h}}, Done.]}
  - wait: 1s
  - expect: {conversation: trip, tools: [running]}
