title: A tool that fails ends its reply, which is complete and cannot be retried
steps:
  - launch: desktop
  - start: {surface: desktop, conversation: trip, title: Trip}
  - wait: settled
  - say: {surface: desktop, text: Go, reply: [{tool: {name: pay, fails: No funds}}, Paid.], remember: {paid: "yes"}, follow_up: {after: 1s, text: Later}}
  - wait: 1m
  - expect: {conversation: trip, turns: [completed], tools: [failed], effects: [], recall: {}}
  - expect: {surface: desktop, count: 2, shows: [No funds], hides: [Paid.]}
  - retry: desktop
  - wait: settled
  - expect: {surface: desktop, error: failed_precondition}
